"""What the tests of both wrappers share."""

import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

CONTROL, GLOBAL_ENABLE, ENABLE, STATUS = 0x00, 0x04, 0x08, 0x0C
START, DONE, IDLE, AUTO_RESTART = 1, 2, 4, 128

rng = random.Random(1)


def stalls():
    while True:
        yield rng.random() < 0.4


async def connect(dut):
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
    cocotb.start_soon(Clock(dut.ap_clk, 10, "ns").start())
    dut.ap_rst.value = 1
    await ClockCycles(dut.ap_clk, 2)
    bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_control"), dut.ap_clk, dut.ap_rst)
    writer, reader = bus.write_if, bus.read_if
    for channel in (writer.aw_channel, writer.w_channel, writer.b_channel, reader.ar_channel, reader.r_channel):
        channel.set_pause_generator(stalls())
    await ClockCycles(dut.ap_clk, 1)
    dut.ap_rst.value = 0
    return bus


