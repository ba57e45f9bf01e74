/* Preloaded into the program, this makes one write, fsync or rename go wrong.
 * DISK_FAULT="CALL FILE NUMBER EFFECT": that call on a file of that name, counted from 1, either
 * kills the process ("kill"; a write gets halfway first) or finds the disk full ("full"). */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_due(const char* call, const char* path) {
    static int calls = 0;
    char plan[128];
    const char* fault = getenv("DISK_FAULT");
    const char* slash = strrchr(path, '/');
    const int length = snprintf(plan, sizeof plan, "%s %s ", call, slash ? slash + 1 : path);
    return fault && strncmp(fault, plan, length) == 0 &&
           ++calls == strtol(fault + length, NULL, 10);
}

static int is_due_on(const char* call, int descriptor) {
    char link[64];
    char path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && is_due(call, path);
}

static int strike(void) {
    const char* fault = getenv("DISK_FAULT");
    if (fault && strstr(fault, " kill")) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
ssize_t write(int descriptor, const void* bytes, size_t count) {
    ssize_t (*real)(int, const void*, size_t) = dlsym(RTLD_NEXT, "write");
    if (!is_due_on("write", descriptor)) {
        return real(descriptor, bytes, count);
    }
    real(descriptor, bytes, count / 2);
    return strike();
}

int fsync(int descriptor) {
    int (*real)(int) = dlsym(RTLD_NEXT, "fsync");
    return is_due_on("fsync", descriptor) ? strike() : real(descriptor);
}

int rename(const char* from, const char* to) {
    int (*real)(const char*, const char*) = dlsym(RTLD_NEXT, "rename");
    return is_due("rename", from) ? strike() : real(from, to);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
