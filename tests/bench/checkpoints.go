package main

func (b *bench) checkpoints() error { return nil }
