// The program: runs a command, and turns what it throws into a message and an exit status.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "plugin/running.hpp"
#include "run/stop.hpp"

namespace altgrad {
namespace {

void show(std::string_view message) {
    const std::string line = printable(message) + "\n";
    std::fputs(line.c_str(), stderr);
}

int fail(std::string_view message, int status) {
    // One that points into a file reads FILE:LINE:COLUMN: error: ...
    const bool is_located = message.find(": error: ") < message.find('\n');
    std::fflush(stdout);
    show(is_located ? std::string(message) : fmt::format("error: {}", message));
    return status;
}

// A file opened later would take a closed stream's number, and receive its text.
void fill_closed_streams() {
    int spare = 0;
    do {
        spare = ::open("/dev/null", O_RDWR);
    } while (spare >= 0 && spare <= STDERR_FILENO);
    ::close(spare);
}

int run_command(std::span<char*> words) {
    Context context;
    const Action action = parse_command_line(words, context);
    redirect_notes([quiet = context.quiet](std::string_view line) {
        if (!quiet || line.starts_with("warning")) {
            show(line);
        }
    });
    const int status = action(context);
    if (std::fflush(stdout) != 0) {
        throw RunError("can't write to standard output: {}", std::strerror(errno));
    }
    return status;
}

}  // namespace
}  // namespace altgrad

int main(int count, char** words) {
    using namespace altgrad;
    fill_closed_streams();
    handle_stop_signals();
    explain_crashes();
    std::signal(SIGXFSZ, SIG_IGN);  // so that a file size limit is an error like a full disk
    try {
        return run_command({words, static_cast<std::size_t>(count)});
    } catch (const InputError& error) {
        return fail(error.what(), 2);
    } catch (const Interrupted& stop) {
        show(stop.what());
        return stopped_status;
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 1);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
