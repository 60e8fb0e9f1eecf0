#include "clients/c/system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

int64_t sb_client_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void sb_sockets_acquire(void) {
}

void sb_sockets_release(void) {
}

static bool configure(int fd, int family) {
    const int on = 1;
    return fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0 &&
           (family == AF_UNIX || setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0);
}

int sb_socket_open(const struct sockaddr_storage *address, socklen_t size, int *fd) {
    int opened = socket(address->ss_family, SOCK_STREAM, 0);
    if (opened < 0) {
        return errno;
    }
    if (configure(opened, address->ss_family) &&
        (connect(opened, (const struct sockaddr *)address, size) == 0 || errno == EINPROGRESS)) {
        *fd = opened;
        return 0;
    }
    int fault = errno;
    close(opened);
    return fault;
}

int sb_socket_connect_fault(int fd) {
    struct pollfd watched = {.fd = fd, .events = POLLOUT};
    if (poll(&watched, 1, 0) <= 0) {
        return SB_SOCKET_LATER;
    }
    int fault = 0;
    socklen_t size = sizeof fault;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &fault, &size) == 0 ? fault : errno;
}

static sb_transfer transfer_of(ssize_t size) {
    if (size >= 0) {
        return (sb_transfer){.size = (size_t)size};
    }
    return (sb_transfer){.fault = errno == EAGAIN || errno == EINTR ? SB_SOCKET_LATER : errno};
}

sb_transfer sb_socket_read(int fd, char *data, size_t capacity) {
    return transfer_of(recv(fd, data, capacity, 0));
}

sb_transfer sb_socket_write(int fd, const sb_piece *pieces, size_t count) {
    struct iovec buffers[SB_MAX_PIECES];
    for (size_t i = 0; i < count; i++) {
        buffers[i] = (struct iovec){pieces[i].data, pieces[i].size};
    }
    struct msghdr message = {.msg_iov = buffers};
    message.msg_iovlen = (unsigned short)count; // Its type differs between C libraries.
    return transfer_of(sendmsg(fd, &message, MSG_NOSIGNAL));
}

void sb_socket_wait(int fd, bool write, int timeout_ms) {
    struct pollfd watched = {.fd = fd, .events = POLLIN | (write ? POLLOUT : 0)};
    poll(&watched, 1, timeout_ms);
}

void sb_socket_close(int fd) {
    close(fd);
}

static sb_fault_words words_of(const char *text) {
    sb_fault_words words;
    snprintf(words.text, sizeof words.text, "%s", text);
    return words;
}

sb_fault_words sb_socket_fault(int fault) {
    return words_of(strerror(fault));
}

sb_fault_words sb_lookup_fault(int status) {
    return words_of(gai_strerror(status));
}
