//! Passes a packet on and appends its CRC-32, lowest byte first, as Ethernet does.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

const POLYNOMIAL: u32 = 0xedb8_8320;

#[hls]
pub fn packet_crc(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let mut crc = u32::MAX;
    for byte in rx {
        tx.push(byte);
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = (crc >> 1) ^ if crc & 1 == 1 { POLYNOMIAL } else { 0 };
        }
    }
    let [first, second, third, fourth] = (!crc).to_le_bytes();
    tx.push(first);
    tx.push(second);
    tx.push(third);
    tx.push_last(fourth);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appends_the_standard_check_value() {
        let mut tx = Output::default();
        packet_crc_hw::simulate(&mut b"123456789".iter().copied().collect(), &mut tx);
        let check = [(0x26, false), (0x39, false), (0xf4, false), (0xcb, true)];
        assert_eq!(tx.beats()[9..], check);
    }

    #[test]
    fn takes_a_beat_a_cycle() {
        let run = packet_crc_hw::simulate(&mut (0..200).collect(), &mut Output::default());
        assert!(run.cycles <= 212, "{}", run.cycles);
    }
}
