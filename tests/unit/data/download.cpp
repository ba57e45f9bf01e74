// Downloads, from a server on the loopback address.
#include "data/sources/download.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "base/checksum.hpp"
#include "fixtures.hpp"

namespace altgrad::testing {
namespace {

using namespace std::chrono_literals;

std::string reply(std::string_view body, int status = 200, std::size_t missing = 0) {
    return fmt::format("HTTP/1.0 {} -\r\nContent-Length: {}\r\n\r\n{}", status,
                       body.size() + missing, body);
}

// Gives its replies in turn, and then the last one again.
class Server {
public:
    explicit Server(std::vector<std::string> replies) : replies_(std::move(replies)) {
        ::setenv("no_proxy", "*", 1);
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof(address);
        REQUIRE(::bind(socket_.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
        ::getsockname(socket_.number(), reinterpret_cast<sockaddr*>(&address), &size);
        ::listen(socket_.number(), 8);
        site = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
        thread_ = std::jthread([this] { serve(); });
    }
    ~Server() { ::shutdown(socket_.number(), SHUT_RDWR); }

    std::vector<std::string> requests() {
        const std::scoped_lock lock(mutex_);
        return requests_;
    }

    std::string site;

private:
    void serve() {
        for (int number = 0; (number = ::accept(socket_.number(), nullptr, nullptr)) >= 0;) {
            const Descriptor client(number);
            std::string request(4096, '\0');
            ::recv(number, request.data(), request.size(), 0);
            const std::scoped_lock lock(mutex_);
            const std::string& answer = replies_[std::min(requests_.size(), replies_.size() - 1)];
            requests_.push_back(request.substr(0, request.find(" HTTP")));
            ::send(number, answer.data(), answer.size(), MSG_NOSIGNAL);
        }
    }

    std::vector<std::string> replies_;
    std::vector<std::string> requests_;
    std::mutex mutex_;
    Descriptor socket_{::socket(AF_INET, SOCK_STREAM, 0)};
    std::jthread thread_;
};

std::vector<Remote> remote(const std::string& body, std::vector<std::string> members = {}) {
    return {{"file", body.size(), checksum(body), std::move(members)}};
}

}  // namespace

TEST_CASE("a download is tried again after an error or a cut, and made only once") {
    const Scratch scratch;
    Server server({reply("", 503), reply("con", 200, 4), reply("content")});
    for (int run = 0; run < 2; ++run) {
        download_missing(server.site, remote("content"), scratch.folder / "new", 0ms);
        CHECK(read_file(scratch.folder / "new/file") == "content");
        CHECK(server.requests() == std::vector<std::string>(3, "GET /file"));
    }
}

TEST_CASE("a download that stays wrong leaves nothing, and says what else to do") {
    const Scratch scratch;
    for (const auto& [answer, cause] : Files{{reply("CONTENT"), "wrong checksum"},
                                             {reply("content and more"), "wrong checksum"},
                                             {reply("", 404), "HTTP status 404"}}) {
        const Server server({answer});
        CHECK_THROWS_WITH(download_missing(server.site, remote("content"), scratch.folder, 0ms),
                          ContainsSubstring(cause) && ContainsSubstring("data.dir"));
        CHECK_FALSE(fs::exists(scratch.folder / "file"));
    }
}

TEST_CASE("runs that start together share one download, and keep only an archive's members") {
    const Scratch scratch;
    const std::string archive = gzip(tar({{"set/a.bin", "A"}, {"set/b.bin", "B"}, {"set/c", ""}}));
    Server server({reply(archive)});
    std::vector<std::future<std::string>> runs(4);
    for (auto& run : runs) {
        run = std::async(std::launch::async, [&] {
            download_missing(server.site, remote(archive, {"a.bin", "b.bin"}), scratch.folder);
            return read_file(scratch.folder / "b.bin");
        });
    }
    for (auto& run : runs) {
        CHECK(run.get() == "B");
    }
    CHECK(server.requests().size() == 1);
    CHECK_FALSE(fs::exists(scratch.folder / "c"));
}

TEST_CASE("a mirror is asked for SOURCE/FILE, and held to the published checksum") {
    const Scratch scratch;
    Server server({reply("not MNIST")});
    ::setenv("XDG_CACHE_HOME", scratch.folder.c_str(), 1);
    ::setenv("ALTGRAD_DATA_MIRROR", (server.site + "/sets/").c_str(), 1);
    CHECK_THROWS_WITH(load_dataset({.source = Source::mnist}), ContainsSubstring("wrong checksum"));
    CHECK(server.requests().front() == "GET /sets/mnist/train-images-idx3-ubyte.gz");
}

}  // namespace altgrad::testing
