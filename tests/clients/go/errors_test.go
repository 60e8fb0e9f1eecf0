// Run beside examples/go/main.go, against the playground at $ADDRESS.
package main

import (
	"bytes"
	"errors"
	"os"
	"testing"
)

func dial(t *testing.T) *Client {
	client, err := Dial(os.Getenv("ADDRESS"), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

func expectCode(t *testing.T, err error, code string) {
	var failure *Error
	if !errors.As(err, &failure) || failure.Code != code || failure.Message == "" {
		t.Fatalf("got %v, not %s", err, code)
	}
}

func TestTheConnectionOutlivesErrors(t *testing.T) {
	client := dial(t)
	expectCode(t, client.Call("dance", map[string]any{}, new(any)), "unknown_method")
	_, err := walk(client, map[string]any{"shape": "star"})
	expectCode(t, err, "bad_request")
	if _, err := walk(client, map[string]any{}); err != nil {
		t.Fatal(err)
	}
}

func TestAWrongRowFailsAlone(t *testing.T) {
	rows := []Player{{Position: [3]float64{1e99, 0, 0}}, {Position: [3]float64{0, 2, 0}}}
	arguments := map[string]any{"rows": rows, "half_extents": []int{1, 1, 1}, "dt": 1}
	var moved struct {
		Rows []Player `codec:"rows"`
	}
	if err := dial(t).Call("move", arguments, &moved); err != nil {
		t.Fatal(err)
	}
	expectCode(t, moved.Rows[0].Error, "bad_request")
	if moved.Rows[1] != rows[1] {
		t.Fatal(moved.Rows[1])
	}
}

func TestColumnsAreBytes(t *testing.T) {
	origins := make([]byte, 24*10_000)
	columns := map[string]any{"position": origins}
	arguments := map[string]any{"columns": columns, "delta": []int{0, 0, 0}}
	var cast struct {
		Columns map[string][]byte `codec:"columns"`
	}
	err := dial(t).Call("raycast", arguments, &cast)
	if err != nil || !bytes.Equal(cast.Columns["position"], origins) {
		t.Fatal(err, len(cast.Columns["position"]))
	}
}
