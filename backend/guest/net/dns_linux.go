package net

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"paddock/backend/link"
)

const (
	maxQueries = 64
	// Under the five seconds after which a resolver asks again.
	lookupTimeout = 4 * time.Second
)

// addresser gives the address of a name to the program that asks over a socket with those ends.
type addresser func(name string, ends [2]netip.AddrPort) netip.Addr

// serveQueries is the container's name server. It never passes a query on as it is.
func (n *Network) serveQueries(socket *net.UDPConn, standIn addresser) {
	slots := make(chan struct{}, maxQueries)
	for buffer := make([]byte, 1500); ; {
		size, from, err := socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		var query dnsmessage.Message
		if err != nil || query.Unpack(buffer[:size]) != nil || query.Response || len(query.Questions) != 1 {
			continue
		}
		slots <- struct{}{}
		go func() {
			reply := dnsmessage.Message{
				Header:    dnsmessage.Header{ID: query.ID, Response: true, RecursionDesired: query.RecursionDesired, RecursionAvailable: true},
				Questions: query.Questions,
			}
			for _, body := range n.records(query.Questions[0], [2]netip.AddrPort{from, addrPort(socket.LocalAddr())}, standIn) {
				// No time to live: a stand-in may pass to another name.
				header := dnsmessage.ResourceHeader{Name: query.Questions[0].Name, Class: dnsmessage.ClassINET}
				reply.Answers = append(reply.Answers, dnsmessage.Resource{Header: header, Body: body})
			}
			if packed, err := reply.Pack(); err == nil {
				_, _ = socket.WriteToUDPAddrPort(packed, from)
			}
			<-slots
		}()
	}
}

func (n *Network) records(question dnsmessage.Question, ends [2]netip.AddrPort, standIn addresser) (bodies []dnsmessage.ResourceBody) {
	name := strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))
	switch question.Type {
	case dnsmessage.TypeA:
		bodies = append(bodies, &dnsmessage.AResource{A: standIn(name, ends).As4()})
	case dnsmessage.TypeSRV:
		for _, service := range n.lookUp(name, link.RecordService).Services {
			if target, err := dnsmessage.NewName(service.Target); err == nil {
				bodies = append(bodies, &dnsmessage.SRVResource{Priority: service.Priority, Weight: service.Weight, Port: service.Port, Target: target})
			}
		}
	case dnsmessage.TypeTXT:
		for _, text := range n.lookUp(name, link.RecordText).Texts {
			record := &dnsmessage.TXTResource{}
			for piece := range slices.Chunk([]byte(text), 255) {
				record.TXT = append(record.TXT, string(piece))
			}
			bodies = append(bodies, record)
		}
	}
	return bodies
}

func isLocalhost(name string) bool {
	return name == "localhost" || strings.HasSuffix(name, ".localhost")
}

// standIn gives no address before it leads somewhere, so a program that starts with the sandbox waits here.
func (n *Network) standIn(name string, ends [2]netip.AddrPort) netip.Addr {
	if isLocalhost(name) {
		return loopbacks[0]
	}
	select {
	case <-n.redirect.settled:
		if err := n.redirect.failure; err != nil {
			notifyOwner(ends, "Only programs that follow HTTPS_PROXY can connect from this sandbox, "+
				"because Paddock could not set its network up: "+strings.TrimSuffix(err.Error(), ".")+".")
		}
	case <-time.After(link.RestartTimeout):
	}
	return n.names.address(name)
}

// lookUp asks the service. With no answer there are no records.
func (n *Network) lookUp(name string, kind link.RecordType) (records link.Records) {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	if stream, err := n.ask(ctx, lookupTimeout, link.OpLookup, link.Lookup{Name: name, Type: kind}); err == nil {
		defer stream.Close()
		_ = stream.Await(ctx, &records, nil)
	}
	return records
}
