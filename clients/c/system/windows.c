// A SOCKET is a kernel handle, of which only 32 bits are significant, so an int holds it.
#include "clients/c/system/system.h"

#include <limits.h>
#include <stdio.h>
#include <wchar.h>

// Winsock may copy all that one write offers, however large, into memory that cannot be paged.
#define MAX_WRITE_BYTES (1024 * 1024)

int64_t sb_client_now_ms(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000 +
           now.QuadPart % rate.QuadPart * 1000 / rate.QuadPart;
}

/// If it fails, so does the next use of Winsock, which is reported.
void sb_sockets_acquire(void) {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
}

void sb_sockets_release(void) {
    WSACleanup();
}

static bool configure(SOCKET socket, int family) {
    u_long on = 1;
    return ioctlsocket(socket, (long)FIONBIO, &on) == 0 &&
           (family == AF_UNIX ||
            setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on) == 0);
}

int sb_socket_open(const struct sockaddr_storage *address, socklen_t size, int *fd) {
    SOCKET opened = WSASocketW(address->ss_family, SOCK_STREAM, 0, NULL, 0,
                               WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (opened == INVALID_SOCKET) {
        return WSAGetLastError();
    }
    if (configure(opened, address->ss_family) &&
        (connect(opened, (const struct sockaddr *)address, size) == 0 ||
         WSAGetLastError() == WSAEWOULDBLOCK)) {
        *fd = (int)opened;
        return 0;
    }
    int fault = WSAGetLastError();
    closesocket(opened);
    return fault;
}

/// Before Windows 10 version 2004, WSAPoll misses a failed connect. select has it as an exception.
static bool is_ready(int fd, bool read, bool write, int timeout_ms) {
    fd_set reads = {read, {(SOCKET)fd}};
    fd_set writes = {write, {(SOCKET)fd}};
    fd_set failures = writes;
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    return select(0, &reads, &writes, &failures, timeout_ms < 0 ? NULL : &timeout) > 0;
}

int sb_socket_connect_fault(int fd) {
    if (!is_ready(fd, false, true, 0)) {
        return SB_SOCKET_LATER;
    }
    int fault = 0;
    int size = sizeof fault;
    return getsockopt((SOCKET)fd, SOL_SOCKET, SO_ERROR, (char *)&fault, &size) == 0
               ? fault
               : WSAGetLastError();
}

static sb_transfer failed_transfer(void) {
    int fault = WSAGetLastError();
    return (sb_transfer){.fault = fault == WSAEWOULDBLOCK ? SB_SOCKET_LATER : fault};
}

sb_transfer sb_socket_read(int fd, char *data, size_t capacity) {
    int size = recv((SOCKET)fd, data, capacity < INT_MAX ? (int)capacity : INT_MAX, 0);
    return size < 0 ? failed_transfer() : (sb_transfer){.size = (size_t)size};
}

sb_transfer sb_socket_write(int fd, const sb_piece *pieces, size_t count) {
    WSABUF buffers[SB_MAX_PIECES];
    DWORD used = 0;
    for (size_t room = MAX_WRITE_BYTES; used < count && room > 0; used++) {
        size_t size = pieces[used].size < room ? pieces[used].size : room;
        buffers[used] = (WSABUF){(ULONG)size, pieces[used].data};
        room -= size;
    }
    DWORD size = 0;
    return WSASend((SOCKET)fd, buffers, used, &size, 0, NULL, NULL) == 0
               ? (sb_transfer){.size = size}
               : failed_transfer();
}

void sb_socket_wait(int fd, bool write, int timeout_ms) {
    if (fd >= 0) {
        is_ready(fd, true, write, timeout_ms);
    } else {
        Sleep(timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms); // select refuses to watch nothing.
    }
}

void sb_socket_close(int fd) {
    closesocket((SOCKET)fd);
}

/// In the user's language, as UTF-8, and with the number, which can be looked up in any.
sb_fault_words sb_socket_fault(int fault) {
    wchar_t wide[256] = {0};
    char text[3 * ARRAYSIZE(wide)] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, (DWORD)fault, 0, wide, ARRAYSIZE(wide), NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, sizeof text, NULL, NULL);
    sb_fault_words words;
    snprintf(words.text, sizeof words.text, "%.190s(Winsock error %d)", text, fault);
    return words;
}

sb_fault_words sb_lookup_fault(int status) {
    return sb_socket_fault(status);
}
