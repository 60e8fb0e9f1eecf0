// The clock and the non-blocking sockets of POSIX or of Windows.
//
// A fault is the system's own error number, SB_SOCKET_LATER, or 0 for none.
#ifndef SB_CLIENTS_C_SYSTEM_H
#define SB_CLIENTS_C_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#include <ws2tcpip.h>
// It needs the header above.
#include <afunix.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#include <sys/un.h>
#endif

/// The socket is sound, but not ready.
#define SB_SOCKET_LATER (-1)

/// The most pieces in one write. Linux and macOS both allow 1024.
#define SB_MAX_PIECES 256

typedef struct sb_piece {
    char *data;
    size_t size;
} sb_piece;

/// With a fault, the size is 0. A read with neither has met the end of the stream.
typedef struct sb_transfer {
    size_t size;
    int fault;
} sb_transfer;

typedef struct sb_fault_words {
    char text[224];
} sb_fault_words;

/// From a clock that never goes back.
int64_t sb_client_now_ms(void);

/// Sockets and getaddrinfo work between these calls, which may nest.
void sb_sockets_acquire(void);
void sb_sockets_release(void);

/// Begins to connect, and returns a fault. With one, `fd` is left as it was.
int sb_socket_open(const struct sockaddr_storage *address, socklen_t size, int *fd);

/// How the connecting has ended, if it has.
int sb_socket_connect_fault(int fd);

sb_transfer sb_socket_read(int fd, char *data, size_t capacity);
sb_transfer sb_socket_write(int fd, const sb_piece *pieces, size_t count);

/// Sleeps as an sb_watch says. It may wake early.
void sb_socket_wait(int fd, bool write, int timeout_ms);

void sb_socket_close(int fd);

sb_fault_words sb_socket_fault(int fault);

/// For a result of getaddrinfo.
sb_fault_words sb_lookup_fault(int status);

#endif
