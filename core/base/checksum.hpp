// SHA-256, as lower-case hexadecimal.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace altgrad {

class Checksum {
public:
    Checksum();
    Checksum& add(std::string_view bytes);
    std::string finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

inline std::string checksum(std::string_view bytes) {
    return Checksum().add(bytes).finish();
}

}  // namespace altgrad
