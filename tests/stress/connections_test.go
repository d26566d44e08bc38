package stress

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	connectionSize = 256 << 10
	insidePort     = 18_321
)

// outward opens COUNT tunnels to a port of the computer, and prints how many gave back exactly what they were sent.
const outward = `import asyncio, os
async def one():
    reader, writer = await asyncio.open_connection("127.0.0.1", 3128)
    writer.write(b"CONNECT %s HTTP/1.1\r\n\r\n")
    assert b" 200 " in await reader.readuntil(b"\r\n\r\n")
    sent = os.urandom(%d)
    writer.write(sent)
    writer.write_eof()
    return await reader.read() == sent
async def all():
    print(sum(await asyncio.gather(*(one() for _ in range(%d)))))
asyncio.run(all())`

// inward echoes on a port, once COUNT connections are open.
const inward = `import asyncio
async def main():
    everyone = asyncio.Barrier(%d)
    async def echo(reader, writer):
        await everyone.wait()
        writer.write(await reader.read())
        writer.close()
    await (await asyncio.start_server(echo, "127.0.0.1", %d, backlog=1024)).serve_forever()
asyncio.run(main())`

// connections are all open at once, in each direction, before any is answered.
func (s site) connections(count int) {
	const name = "network"
	s.check(s.create(name, fullImage))
	before := s.resources()
	s.run("relayed", func(s site) {
		host := fmt.Sprint(link.ComputerHost, ":", s.echoWhenAllAreThere(count))
		_, err := s.service.PutHostRule(s.soon(), api.HostRule{Sandbox: name, Effect: api.Allow, Host: host})
		s.check(err)
		s.check(s.sh(name, "python3 -c '"+fmt.Sprintf(outward, host, connectionSize, count)+"'", fmt.Sprint(count)))
		traffic, err := s.service.Traffic(s.soon(), name)
		if s.check(err); len(traffic) != 1 || traffic[0].Sent != int64(count*connectionSize) || traffic[0].Received != traffic[0].Sent {
			s.Errorf("the traffic is counted as %+v", traffic)
		}
	})
	s.run("forwarded", func(s site) {
		server, err := s.service.Exec(s.Context(), name, api.Command{Argv: []string{"python3", "-c", fmt.Sprintf(inward, count, insidePort)}})
		s.check(err)
		defer server.Close()
		var ports []api.Port
		s.await("the port", func(state api.State) bool {
			ports = find(state, name).Ports
			return len(ports) == 1 && ports[0].HostPort != 0
		})
		s.together(count, func(i int) error { return echoes(ports[0].HostPort, noise(i, connectionSize)) })
	})
	s.expectNoLeak(before)
	s.check(s.service.Remove(s.soon(), name, false))
}

func (s site) echoWhenAllAreThere(count int) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.Cleanup(func() { listener.Close() })
	var arrived atomic.Int32
	all := make(chan struct{})
	go link.Accept(listener, func(conn net.Conn) {
		defer conn.Close()
		if arrived.Add(1) == int32(count) {
			close(all)
		}
		select {
		case <-all:
			_, _ = io.Copy(conn, conn) // the sender compares
		case <-s.Context().Done():
		}
	})
	return listener.Addr().(*net.TCPAddr).Port
}

func echoes(port int, sent []byte) error {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	var sending sync.WaitGroup
	defer sending.Wait()
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	sending.Go(func() {
		_, _ = conn.Write(sent) // a failure shows in the answer
		link.CloseWrite(conn)
	})
	got, err := io.ReadAll(conn)
	if err == nil && !bytes.Equal(got, sent) {
		err = fmt.Errorf("%d other bytes came back for %d", len(got), len(sent))
	}
	return err
}
