#include "data/sources/download.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/log.hpp"
#include "data/formats/archive.hpp"

namespace altgrad {
namespace {

constexpr int attempts = 3;

struct Transfer {
    std::size_t limit = 0;
    std::string body;
    std::string failure;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
    Transfer& transfer = *static_cast<Transfer*>(context);
    if (count > transfer.limit - transfer.body.size()) {
        return CURL_WRITEFUNC_ERROR;
    }
    transfer.body.append(bytes, count);
    return count;
}

// By itself, libcurl trusts only the file that it was built with, which a moved package lacks.
void choose_certificates(CURL* curl) {
    const char* const chosen = std::getenv("SSL_CERT_FILE");
    const fs::path packaged = installation_folder() / "ssl/cacert.pem";
    if (chosen != nullptr && *chosen != 0) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, chosen);
    } else if (fs::exists(packaged)) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, packaged.c_str());
    }
}

Transfer get(const std::string& url, const Remote& remote) {
    Transfer transfer{.limit = remote.size};
    transfer.body.reserve(remote.size);
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                    curl_easy_cleanup);
    CURL* curl = owner.get();
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https,file");
    choose_certificates(curl);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);  // bytes a second...
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 30L);    // ...for this many seconds
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    const CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_HTTP_RETURNED_ERROR) {
        long status = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        transfer.failure = fmt::format("HTTP status {}", status);
    } else if (code != CURLE_OK && code != CURLE_WRITE_ERROR) {
        transfer.failure = curl_easy_strerror(code);
    } else if (code != CURLE_OK || checksum(transfer.body) != remote.sha256) {
        transfer.failure = "what arrived has the wrong checksum";
    }
    return transfer;
}

std::string fetch(const std::string& url, const Remote& remote, std::chrono::milliseconds pause) {
    note(fmt::format("downloading {} ({:.1f} MB)", remote.file,
                     static_cast<double>(remote.size) / 1e6));
    for (int attempt = 1;; ++attempt) {
        Transfer transfer = get(url, remote);
        if (transfer.failure.empty()) {
            return std::move(transfer.body);
        }
        if (attempt == attempts) {
            throw InputError(
                "can't download {}: {}\nSet data.dir to a folder that has the files, or "
                "ALTGRAD_DATA_MIRROR to a server that does.",
                remote.file, transfer.failure);
        }
        note(fmt::format("{}; trying again", transfer.failure));
        std::this_thread::sleep_for(pause * attempt);
    }
}

bool is_kept(const Remote& remote, const fs::path& folder) {
    const auto exists = [&](const std::string& name) {
        std::error_code unreadable;
        return fs::exists(folder / name, unreadable);
    };
    return remote.members.empty() ? exists(remote.file)
                                  : std::ranges::all_of(remote.members, exists);
}

void keep(const Remote& remote, std::string body, const fs::path& folder) {
    if (remote.members.empty()) {
        write_file(folder / remote.file, body);
        return;
    }
    const auto files = unpack(gunzipped(Bytes::holding(remote.file, std::move(body))));
    for (const std::string& member : remote.members) {
        write_file(folder / member, files.at(member).view);
    }
}

}  // namespace

void download_missing(const std::string& site, const std::vector<Remote>& remotes,
                      const fs::path& folder, std::chrono::milliseconds pause) {
    for (const Remote& remote : remotes) {
        if (is_kept(remote, folder)) {
            continue;
        }
        if (std::error_code error; !fs::create_directories(folder, error) && error) {
            throw InputError("can't create {}: {}", folder.string(), error.message());
        }
        const Descriptor lock = wait_for_lock(folder / ".lock");
        if (!is_kept(remote, folder)) {  // another run may have fetched it meanwhile
            keep(remote, fetch(site + "/" + remote.file, remote, pause), folder);
        }
    }
}

}  // namespace altgrad
