// Walks a character for a second, with a stock MessagePack library and nothing of slidebox's.
//
//	go mod init game && go mod tidy && go run . [HOST:PORT [WORLD]]
//
// It does without net/rpc, whose codecs take an error for text, where slidebox sends a map.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/ugorji/go/codec"
)

const timeout = 5 * time.Second

// Error is a call's or a row's. Test its Code.
type Error struct {
	Code    string `codec:"code"`
	Message string `codec:"message"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Client makes one call at a time. After any error but an *Error, dial again.
type Client struct {
	net.Conn
	encoder *codec.Encoder
	decoder *codec.Decoder
	lastID  uint32
}

// Dial connects, and sends the token unless it is empty.
func Dial(address, token string) (*Client, error) {
	conn, err := net.DialTimeout("tcp", address, timeout)
	if err != nil {
		return nil, err
	}
	handle := &codec.MsgpackHandle{WriteExt: true} // Sends []byte as bin, for columns.
	handle.ReaderBufferSize, handle.WriterBufferSize = 1<<16, 1<<16
	client := &Client{conn, codec.NewEncoder(conn, handle), codec.NewDecoder(conn, handle), 0}
	if token != "" {
		if err := client.Call("auth", map[string]any{"token": token}, new(any)); err != nil {
			conn.Close()
			return nil, err
		}
	}
	return client, nil
}

// Call decodes the method's result into what result points to.
func (c *Client) Call(method string, arguments, result any) error {
	c.lastID++
	if err := c.SetDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	if err := c.encoder.Encode([]any{0, c.lastID, method, []any{arguments}}); err != nil {
		return err
	}
	var message []codec.Raw // [1, id, error, result], where nil is empty.
	if err := c.decoder.Decode(&message); err != nil {
		return err
	}
	var failure [1]Error
	var err error
	switch {
	case len(message) == 3: // A full server's [2, "refused", [error]].
		err = decode(message[2], &failure)
	case len(message) != 4:
		err = fmt.Errorf("%s does not speak MessagePack-RPC", c.RemoteAddr())
	case len(message[2]) > 0:
		err = decode(message[2], &failure[0])
	default:
		return decode(message[3], result)
	}
	if err != nil {
		return err
	}
	return &failure[0]
}

func decode(raw codec.Raw, into any) error {
	return codec.NewDecoderBytes(raw, &codec.MsgpackHandle{}).Decode(into)
}

// Player is a row of a move, and the part of its result that the next tick needs.
type Player struct {
	Position [3]float64 `codec:"position"`
	Velocity [3]float64 `codec:"velocity"`
	Error    *Error     `codec:"error,omitempty"`
}

func walk(client *Client, arguments map[string]any) (Player, error) {
	const dt = 1.0 / 60
	arguments["half_extents"], arguments["dt"] = [3]float64{0.3, 0.9, 0.3}, dt
	player := Player{Position: [3]float64{0, 2, 0}}
	for tick := 0; tick < 60; tick++ {
		player.Velocity[0] = 1          // input
		player.Velocity[1] -= 9.81 * dt // gravity
		arguments["rows"] = []Player{player}
		var moved struct {
			Rows [1]Player `codec:"rows"`
		}
		if err := client.Call("move", arguments, &moved); err != nil {
			return player, err
		}
		if player = moved.Rows[0]; player.Error != nil { // A wrong row fails alone.
			return player, player.Error
		}
	}
	return player, nil
}

func main() {
	log.SetFlags(0)
	address, arguments := "127.0.0.1:7450", map[string]any{}
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if len(os.Args) > 2 {
		arguments["world"] = os.Args[2]
	}
	client, err := Dial(address, os.Getenv("SLIDEBOX_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	player, err := walk(client, arguments)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("at %.2f, %.2f, %.2f\n", player.Position[0], player.Position[1], player.Position[2])
}
