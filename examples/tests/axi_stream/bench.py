"""Drives a kernel's streams with cocotbext-axi. The Rust test prepends INPUTS, OUTPUTS and
LOCKSTEP; a port's entry is its list of packets, each a list of beats."""

import itertools
import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource


def pauses(seed, chance):
    dice = random.Random(seed)
    return (dice.random() < chance for _ in itertools.count())


def attach(kind, dut, name, chance):
    end = kind(AxiStreamBus.from_prefix(dut, name), dut.ap_clk, dut.ap_rst, byte_lanes=1)
    end.log.setLevel(logging.WARNING)
    end.set_pause_generator(pauses(name, chance))
    return end


async def never_withdrawn(dut, name):
    valid, ready, data, last = (dut[f"{name}_T{s}"] for s in ("VALID", "READY", "DATA", "LAST"))
    waiting = None
    while True:
        await RisingEdge(dut.ap_clk)
        offer = (int(data.value), int(last.value)) if valid.value else None
        assert waiting in (None, offer), f"{name} changed a beat that was not taken"
        waiting = None if ready.value else offer


@cocotb.test()
@cocotb.parametrize((("idle", "busy"), [(0, 0), (0.2, 0.6), (0.6, 0.2)]))
async def packets_pass(dut, idle, busy):
    Clock(dut.ap_clk, 10, "ns").start(start_high=False)
    sources = {name: attach(AxiStreamSource, dut, name, idle) for name in INPUTS}
    sinks = {name: attach(AxiStreamSink, dut, name, busy) for name in OUTPUTS}
    dut.ap_start.value = 1
    dut.ap_rst.value = 1
    await RisingEdge(dut.ap_clk)
    dut.ap_rst.value = 0
    for name in OUTPUTS:
        cocotb.start_soon(never_withdrawn(dut, name))

    count = len(next(iter(INPUTS.values())))
    for batch in [[n] for n in range(count)] if LOCKSTEP else [range(count)]:
        for n in batch:
            for name, source in sources.items():
                source.send_nowait(INPUTS[name][n])
        for n in batch:
            for name, sink in sinks.items():
                packet = await with_timeout(sink.recv(), 1, "ms")
                assert list(packet.tdata) == OUTPUTS[name][n], f"packet {n} of {name}"

    await ClockCycles(dut.ap_clk, 50)
    assert all(source.idle() for source in sources.values()), "a beat was not read"
    assert all(sink.empty() and sink.idle() for sink in sinks.values()), "a beat too many"
