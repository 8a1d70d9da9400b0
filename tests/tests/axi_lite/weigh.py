LENGTH, GAIN, CALLS_I, CALLS_O, RETURN, PANIC = 0x10, 0x1C, 0x24, 0x2C, 0x34, 0x40
SAMPLES, SCALED, MARKS = 0x80, 0x400, 0x800


def encode(values, size):
    return b"".join(value.to_bytes(size, "little", signed=True) for value in values)


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def calls_end_in_an_interrupt(dut):
    bus = await connect(dut)
    assert await bus.read_dword(CONTROL) == IDLE
    await bus.write_dwords(GLOBAL_ENABLE, [1, 1])
    for length in (99, 100, 7):
        samples = [rng.randint(-128, 127) for _ in range(99)]
        gain = rng.randint(-(2**31), 2**31 - 1)
        await bus.write(SAMPLES, encode(samples, 1))
        await bus.write_qword(LENGTH, length)
        await bus.write(GAIN, encode([gain], 4))
        await bus.write_byte(CALLS_I, length)
        await bus.write_dword(CONTROL, START)
        await bus.write_dword(GAIN, 0)
        if length > 7:
            assert (await bus.write(SAMPLES + 96, b"ab")).resp == AxiResp.SLVERR
            assert (await bus.read(SAMPLES, 4)).resp == AxiResp.SLVERR
        while not dut.interrupt.value:
            await RisingEdge(dut.ap_clk)
        assert await bus.read_dword(CONTROL) & (DONE | IDLE) == DONE | IDLE
        assert not await bus.read_dword(CONTROL) & DONE
        await bus.write_dword(STATUS, 1)
        assert not dut.interrupt.value
        assert (await bus.read_dword(PANIC) != 0) == (length > 99)
        if length <= 99:
            scaled = [sample * gain for sample in samples[:length]]
            assert (await bus.read(SCALED, 8 * length)).data == encode(scaled, 8)
            assert (await bus.read(RETURN, 8)).data == encode([sum(scaled)], 8)
            assert await bus.read_dword(CALLS_O) == length + 1


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def strobes_change_only_their_bytes_while_reads_compete(dut):
    bus = await connect(dut)

    async def scribble(base, masks):
        held = bytearray(len(masks))
        await bus.write(base, held)
        for _ in range(40):
            start = rng.randrange(len(held))
            data = rng.randbytes(rng.randint(1, min(9, len(held) - start)))
            await bus.write(base + start, data)
            held[start : start + len(data)] = data
            assert (await bus.read(base, len(held))).data == bytes(a & b for a, b in zip(held, masks))

    places = [(LENGTH, [255] * 8), (SAMPLES, [255] * 12), (SCALED, [255] * 16), (MARKS, [255, 255, 1, 0] * 3)]
    for task in [cocotb.start_soon(scribble(*place)) for place in places]:
        await task
