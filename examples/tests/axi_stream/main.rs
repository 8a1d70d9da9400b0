//! An outside AXI4-Stream client drives free-running kernels with random stalls on every side.

use hls_examples::streams::low_pass::{low_pass, low_pass_hw};
use hls_examples::streams::packet_crc::{packet_crc, packet_crc_hw};
use hls_examples::streams::run_length::{Repeat, run_length, run_length_hw};
use hls_examples::streams::video_blur::{WIDTH, video_blur, video_blur_hw};
use hls_runtime::stream::{Input, Output};
use hls_runtime::{Rng, hls};

/// For one port.
type Packets = Vec<Vec<i64>>;
/// From a number to an incoming beat, and from an outgoing beat to a number.
type Conversions<A, B> = (fn(i64) -> A, fn(&B) -> i64);

fn packets(seed: u64, lengths: &[usize], end: i64) -> Packets {
    let mut rng = Rng::with_seed(seed);
    let packet = |&length: &usize| (0..length).map(|_| rng.i64(0..end)).collect();
    lengths.iter().map(packet).collect()
}

fn input<T>(packet: &[i64], beat: fn(i64) -> T) -> Input<T> {
    packet.iter().map(|&bits| beat(bits)).collect()
}

fn sent<T>(tx: &Output<T>, bits: fn(&T) -> i64) -> Vec<i64> {
    tx.beats().iter().map(|(beat, _)| bits(beat)).collect()
}

/// In `lockstep`, a packet is sent only once the one before has been answered.
fn drive(top: &str, verilog: &str, ports: [&[(&str, &Packets)]; 2], lockstep: bool) {
    let [inputs, outputs] = ports;
    let lockstep = u8::from(lockstep);
    let plan =
        format!("INPUTS, OUTPUTS, LOCKSTEP = dict({inputs:?}), dict({outputs:?}), {lockstep}");
    hls_tests::cocotb::run(
        verilog,
        top,
        &format!("{plan}\n{}", include_str!("bench.py")),
    );
}

fn filter<A, B>(
    (top, verilog): (&str, &str),
    function: fn(&mut Input<A>, &mut Output<B>),
    rx: Packets,
    (beat, bits): Conversions<A, B>,
) {
    let answer = |packet: &Vec<i64>| {
        let mut tx = Output::default();
        function(&mut input(packet, beat), &mut tx);
        sent(&tx, bits)
    };
    let tx = rx.iter().map(answer).collect();
    drive(top, verilog, [&[("rx", &rx)], &[("tx", &tx)]], false);
}

const LENGTHS: [usize; 6] = [1, 40, 2, 1, 1, 60];

#[test]
#[ignore = "needs iverilog, cocotb and cocotbext-axi"]
fn the_examples_lose_no_beat() {
    let byte = |bits| bits as u8;
    let samples = packets(1, &LENGTHS, 1 << 16);
    filter(
        ("low_pass", low_pass_hw::VERILOG),
        low_pass,
        samples,
        (|bits| bits as i16, |&y| (y as u16).into()),
    );
    let bytes = packets(2, &LENGTHS, 256);
    filter(
        ("packet_crc", packet_crc_hw::VERILOG),
        packet_crc,
        bytes,
        (byte, |&y| y.into()),
    );
    let repeat = |run: &Repeat| u16::from_le_bytes([run.byte, run.count]).into();
    filter(
        ("run_length", run_length_hw::VERILOG),
        run_length,
        packets(3, &LENGTHS, 2),
        (byte, repeat),
    );
    let frame = packets(4, &[2 * WIDTH + 50], 256);
    filter(
        ("video_blur", video_blur_hw::VERILOG),
        video_blur,
        frame,
        (byte, |&y| y.into()),
    );
}

/// Each odd key reads a beat of `values`, and each even one goes to `evens`.
#[hls]
fn route(
    keys: &mut Input<u8>,
    values: &mut Input<u8>,
    sums: &mut Output<u16>,
    evens: &mut Output<u8>,
) {
    let mut sum = 0u16;
    for key in keys {
        if key % 2 == 1 {
            sum = sum.wrapping_add(u16::from(key) * u16::from(values.next().unwrap_or(1)));
            sums.push(sum);
        } else {
            evens.push(key);
        }
    }
    sums.push_last(sum);
    evens.push_last(0);
}

#[test]
#[ignore = "needs iverilog, cocotb and cocotbext-axi"]
fn conditional_transfers_on_four_streams_lose_no_beat() {
    let mut keys = packets(5, &LENGTHS, 256);
    keys.iter_mut().for_each(|packet| packet[0] |= 1);
    let odd = keys
        .iter()
        .map(|packet| packet.iter().filter(|&key| key % 2 == 1).count());
    let values = packets(6, &odd.collect::<Vec<_>>(), 256);
    let answer = |(keys, values): (&Vec<i64>, &Vec<i64>)| {
        let [mut keys, mut values] = [keys, values].map(|packet| input(packet, |bits| bits as u8));
        let (mut sums, mut evens) = Default::default();
        route(&mut keys, &mut values, &mut sums, &mut evens);
        (sent(&sums, |&y| y.into()), sent(&evens, |&y| y.into()))
    };
    let (sums, evens) = keys.iter().zip(&values).map(answer).unzip();
    let ports = [
        &[("keys", &keys), ("values", &values)][..],
        &[("sums", &sums), ("evens", &evens)],
    ];
    drive("route", route_hw::VERILOG, ports, false);
}

#[test]
fn conditional_transfers_take_a_cycle_a_key() {
    let (mut keys, mut values) = ((0..200).collect(), (0..100).collect());
    let run = route_hw::simulate(
        &mut keys,
        &mut values,
        &mut Output::default(),
        &mut Output::default(),
    );
    assert!(run.cycles <= 212, "{}", run.cycles);
}

/// A deep pipeline with a ROM read in flight, which answers each request with a packet.
#[hls]
fn answer(rx: &mut Input<u8>, tx: &mut Output<u32>) {
    const CUBES: [u32; 256] = {
        let (mut table, mut n) = ([0; 256], 0);
        while n < 256 {
            table[n] = (n * n * n) as u32;
            n += 1;
        }
        table
    };
    for request in rx {
        let cube = CUBES[usize::from(request)];
        tx.push_last(cube.wrapping_mul(cube).wrapping_mul(cube));
    }
}

#[test]
#[ignore = "needs iverilog, cocotb and cocotbext-axi"]
fn a_request_is_answered_without_a_further_one() {
    // With `TLAST` tied low the loop never ends, so only draining can bring an answer out.
    let wrapper = "module endless(input wire ap_clk, ap_rst, ap_start,
        input wire [7:0] rx_TDATA, input wire rx_TVALID, rx_TLAST, output wire rx_TREADY,
        output wire [31:0] tx_TDATA, output wire tx_TVALID, tx_TLAST, input wire tx_TREADY);
        answer kernel(.rx_TLAST(1'b0), .ap_done(), .ap_idle(), .ap_ready(), .ap_panic(), .*);
        endmodule";
    let rx = packets(7, &[1; 20], 256);
    let tx = rx
        .iter()
        .map(|request| vec![(request[0] as u32).wrapping_pow(9).into()])
        .collect();
    let verilog = format!("{}{wrapper}", answer_hw::VERILOG);
    drive("endless", &verilog, [&[("rx", &rx)], &[("tx", &tx)]], true);
}
