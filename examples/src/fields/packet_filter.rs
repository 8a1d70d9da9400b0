//! Networking: parses an IPv4 packet and finds the first firewall rule that it matches.

use core::ops::RangeInclusive;

use hls_runtime::hls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    Truncated,
    Version(u8),
    Checksum,
    Protocol(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Accept {
        queue: u8,
    },
    #[default]
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Protocol {
    Tcp = 6,
    Udp = 17,
}

impl TryFrom<u8> for Protocol {
    type Error = Malformed;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let known = [Self::Tcp, Self::Udp]
            .into_iter()
            .find(|&protocol| protocol as u8 == number);
        known.ok_or(Malformed::Protocol(number))
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (head, rest) = self.0.split_first_chunk().ok_or(Malformed::Truncated)?;
        self.0 = rest;
        Ok(*head)
    }
}

struct Flow {
    protocol: Protocol,
    source: u32,
    port: u16,
}

fn checksum(header: &[u8]) -> u16 {
    let words = header
        .chunks_exact(2)
        .map(|pair| u16::from_be_bytes([pair[0], pair[1]]));
    !words.fold(0u16, |sum, word| {
        let (sum, carry) = sum.overflowing_add(word);
        sum + u16::from(carry)
    })
}

impl Flow {
    fn parse(packet: &[u8]) -> Result<Self, Malformed> {
        let &[first, ..] = packet else {
            return Err(Malformed::Truncated);
        };
        let length = match (first >> 4, first & 15) {
            (4, words @ 5..) => usize::from(words) * 4,
            _ => return Err(Malformed::Version(first)),
        };
        let (header, payload) = packet
            .split_at_checked(length)
            .ok_or(Malformed::Truncated)?;
        if checksum(header) != 0 {
            return Err(Malformed::Checksum);
        }
        let mut fields = Reader(&header[8..]);
        let [_, protocol, _, _] = fields.take()?;
        let source = u32::from_be_bytes(fields.take()?);
        let [_, _, port @ ..] = Reader(payload).take::<4>()?;
        Ok(Self {
            protocol: protocol.try_into()?,
            source,
            port: u16::from_be_bytes(port),
        })
    }
}

struct Rule {
    protocol: Option<Protocol>,
    network: ([u8; 4], u32),
    ports: RangeInclusive<u16>,
    verdict: Verdict,
}

const RULES: &[Rule] = &[
    Rule {
        protocol: None,
        network: ([10, 9, 0, 0], 16),
        ports: 0..=u16::MAX,
        verdict: Verdict::Drop,
    },
    Rule {
        protocol: Some(Protocol::Udp),
        network: ([10, 0, 0, 0], 8),
        ports: 53..=53,
        verdict: Verdict::Accept { queue: 1 },
    },
    Rule {
        protocol: Some(Protocol::Tcp),
        network: ([0; 4], 0),
        ports: 80..=443,
        verdict: Verdict::Accept { queue: 0 },
    },
];

impl Rule {
    fn matches(&self, flow: &Flow) -> bool {
        let (address, prefix) = self.network;
        self.protocol
            .is_none_or(|protocol| protocol == flow.protocol)
            && (flow.source ^ u32::from_be_bytes(address)).leading_zeros() >= prefix
            && self.ports.contains(&flow.port)
    }
}

#[hls]
pub fn packet_filter(buffer: &[u8; 64], length: u8) -> Result<Verdict, Malformed> {
    let flow = Flow::parse(buffer.get(..length.into()).unwrap_or(buffer))?;
    let rule = RULES.iter().find(|rule| rule.matches(&flow));
    Ok(rule.map(|rule| rule.verdict).unwrap_or_default())
}

#[test]
fn judges_name_lookups_by_their_source() {
    let judge = |source: [u8; 4], length| {
        let mut buffer = [0; 64];
        (buffer[0], buffer[9], buffer[23]) = (0x45, 17, 53);
        buffer[12..16].copy_from_slice(&source);
        let sum = checksum(&buffer[..20]);
        buffer[10..12].copy_from_slice(&sum.to_be_bytes());
        packet_filter_hw::simulate(&buffer, length).result
    };
    assert_eq!(judge([10, 1, 2, 3], 28), Ok(Verdict::Accept { queue: 1 }));
    assert_eq!(judge([10, 9, 2, 3], 28), Ok(Verdict::Drop));
    assert_eq!(judge([10, 1, 2, 3], 22), Err(Malformed::Truncated));
}
