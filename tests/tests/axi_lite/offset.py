BY = 0x10


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def packets_flow_while_calls_restart(dut):
    bus = await connect(dut)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "rx"), dut.ap_clk, dut.ap_rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "tx"), dut.ap_clk, dut.ap_rst)
    source.set_pause_generator(stalls())
    sink.set_pause_generator(stalls())
    await bus.write_dword(BY, 3)
    await bus.write_dword(CONTROL, START | AUTO_RESTART)
    packets = [rng.randbytes(rng.randint(1, 30)) for _ in range(20)]
    for packet in packets:
        await source.send(packet)
    for packet in packets:
        answer = await sink.recv()
        assert bytes(answer.tdata) == bytes([(byte + 3) % 256 for byte in packet] + [sum(packet) % 256])
