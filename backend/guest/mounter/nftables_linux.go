package mounter

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// redirectByNftables does, with no such program:
//
//	nft add chain ip paddock output '{ type nat hook output priority -100; }'
//	nft add rule ip paddock output meta l4proto tcp ip daddr != 127.0.0.0/8 redirect to :PORT
func (f family) redirectByNftables(port uint16) error {
	const (
		subsystem    = unix.NFNL_SUBSYS_NFTABLES << 8
		table, chain = "paddock", "output"
		register     = unix.NFT_REG_1
		natPriority  = -100
	)
	name := func(kind uint16, text string) []byte { return attribute(kind, []byte(text), []byte{0}) }
	number := func(kind uint16, value int) []byte {
		return attribute(kind, binary.BigEndian.AppendUint32(nil, uint32(value)))
	}
	data := func(kind uint16, value []byte) []byte { return nested(kind, attribute(unix.NFTA_DATA_VALUE, value)) }
	step := func(kind string, parts ...[]byte) []byte {
		return nested(unix.NFTA_LIST_ELEM, name(unix.NFTA_EXPR_NAME, kind), nested(unix.NFTA_EXPR_DATA, parts...))
	}
	compare := func(operator int, value []byte) []byte {
		return step("cmp", number(unix.NFTA_CMP_SREG, register), number(unix.NFTA_CMP_OP, operator), data(unix.NFTA_CMP_DATA, value))
	}
	local, destinationAt := f.local.Addr().AsSlice()[:f.local.Bits()/8], 16
	if f == ipv6 {
		destinationAt = 24
	}
	steps := nested(unix.NFTA_RULE_EXPRESSIONS,
		step("meta", number(unix.NFTA_META_KEY, unix.NFT_META_L4PROTO), number(unix.NFTA_META_DREG, register)),
		compare(unix.NFT_CMP_EQ, []byte{unix.IPPROTO_TCP}),
		step("payload", number(unix.NFTA_PAYLOAD_DREG, register), number(unix.NFTA_PAYLOAD_BASE, unix.NFT_PAYLOAD_NETWORK_HEADER),
			number(unix.NFTA_PAYLOAD_OFFSET, destinationAt), number(unix.NFTA_PAYLOAD_LEN, len(local))),
		compare(unix.NFT_CMP_NEQ, local),
		step("immediate", number(unix.NFTA_IMMEDIATE_DREG, register), data(unix.NFTA_IMMEDIATE_DATA, big16(port))),
		step("redir", number(unix.NFTA_REDIR_REG_PROTO_MIN, register)))
	header, batch := []byte{f.number, unix.NFNETLINK_V0, 0, 0}, slices.Concat([]byte{0, unix.NFNETLINK_V0}, big16(unix.NFNL_SUBSYS_NFTABLES))
	// A batch takes effect whole or not at all.
	return tellKernel(unix.NETLINK_NETFILTER,
		message{kind: unix.NFNL_MSG_BATCH_BEGIN, body: batch},
		creation(subsystem|unix.NFT_MSG_NEWTABLE, 0, header, name(unix.NFTA_TABLE_NAME, table)),
		creation(subsystem|unix.NFT_MSG_NEWCHAIN, 0, header, name(unix.NFTA_CHAIN_TABLE, table), name(unix.NFTA_CHAIN_NAME, chain),
			name(unix.NFTA_CHAIN_TYPE, "nat"),
			nested(unix.NFTA_CHAIN_HOOK, number(unix.NFTA_HOOK_HOOKNUM, unix.NF_INET_LOCAL_OUT), number(unix.NFTA_HOOK_PRIORITY, natPriority))),
		creation(subsystem|unix.NFT_MSG_NEWRULE, 0, header, name(unix.NFTA_RULE_TABLE, table), name(unix.NFTA_RULE_CHAIN, chain), steps),
		message{kind: unix.NFNL_MSG_BATCH_END, body: batch})
}
