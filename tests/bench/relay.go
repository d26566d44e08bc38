package main

func (b *bench) relay() error { return nil }
