// One socket at a time, to each endpoint in turn, and the calls that travel on it.
#ifndef SB_CLIENTS_C_CONNECTION_H
#define SB_CLIENTS_C_CONNECTION_H

#include "clients/c/address.h"
#include "clients/c/calls.h"
#include "clients/c/inbox.h"

/// The id of `auth`. No other call takes it.
#define SB_AUTH_ID 0

typedef enum sb_link_state {
    SB_LINK_CLOSED,
    SB_LINK_CONNECTING,
    SB_LINK_AUTHENTICATING,
    SB_LINK_READY,
    SB_LINK_LEAVING, ///< The server is busy: send no more, and close once it owes no reply.
} sb_link_state;

struct sb_client {
    sb_client_options options; ///< Less `token` and `replicas`, which are the caller's memory.
    sb_endpoints endpoints;
    sb_call_bytes auth; ///< Empty when there is no token.
    sb_calls calls;
    sb_inbox inbox;
    uint32_t last_id;

    sb_link_state state;
    int fd;
    size_t endpoint;
    size_t failures;       ///< Connections lost or refused since the last reply.
    sb_client_error cause; ///< The error of the last such connection.
    int64_t wake_ms;       ///< When closed, the next attempt; until ready, the end of this one.
    int64_t last_read_ms;  ///< When bytes last arrived, or the connection was begun.
    int64_t replies_owed;  ///< Calls written to this connection, less the replies read from it.
    sb_client_error busy;  ///< The last `busy` answer.
    int64_t busy_ms;       ///< When `busy` came, or INT64_MIN.

    bool connect_now;  ///< Connect although no call is pending.
    bool reads_paused; ///< A blocking call's result lies in the inbox, and a read would move it.
    bool processing;   ///< Callbacks may be running.
    bool destroying;
};

/// Closes the socket, if there is one.
void sb_client_close_socket(sb_client *client);

#endif
