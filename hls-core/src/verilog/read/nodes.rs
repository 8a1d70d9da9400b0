//! Makes nets, each once, and cuts and joins values of any width.

use crate::ir::netlist::{Driver, Net, Node};
use crate::ir::{MAX_WIDTH, Op, mask};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

/// A value as nets, lowest first.
pub type Bits = Vec<Net>;

#[derive(Default)]
pub struct Nodes {
    pub all: IndexVec<Net, Node>,
    known: FxHashMap<Node, Net>,
}

impl Nodes {
    pub fn add(&mut self, driver: Driver, width: u32) -> Net {
        let entry = self.known.entry(Node { driver, width });
        *entry.or_insert_with_key(|node| self.all.push(node.clone()))
    }

    pub fn width(&self, net: Net) -> u32 {
        self.all[net].width
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Net {
        self.add(Driver::Const(bits & mask(width)), width)
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[Net]) -> Net {
        let mut values = [(0, 0); 3];
        for (index, &operand) in operands.iter().enumerate() {
            match self.all[operand] {
                Node {
                    driver: Driver::Const(bits),
                    width,
                } => values[index] = (bits, width),
                _ => return self.add(Driver::Op(op, operands.to_vec()), width),
            }
        }
        self.constant(op.eval(width, &values[..operands.len()]), width)
    }

    pub fn not(&mut self, net: Net) -> Net {
        self.op(Op::Not, self.width(net), &[net])
    }

    /// Of two bits.
    pub fn and(&mut self, a: Net, b: Net) -> Net {
        match self.all[a].driver {
            Driver::Const(1) => b,
            _ => self.op(Op::And, 1, &[a, b]),
        }
    }

    pub fn mux(&mut self, condition: Net, then: Net, otherwise: Net) -> Net {
        if then == otherwise {
            return then;
        }
        self.op(Op::Mux, self.width(then), &[condition, then, otherwise])
    }

    pub fn slice(&mut self, net: Net, low: u32, width: u32) -> Net {
        match self.all[net].driver {
            _ if width == self.width(net) => net,
            Driver::Input { port, low: base } => self.add(
                Driver::Input {
                    port,
                    low: base + low,
                },
                width,
            ),
            Driver::Op(Op::Slice(base), ref whole) => {
                self.slice(whole[0], u32::from(base) + low, width)
            }
            _ => self.op(Op::Slice(low as u8), width, &[net]),
        }
    }

    /// The value of `width` bits whose piece at each multiple of [`MAX_WIDTH`] is `piece(low)`.
    pub fn pieces(&mut self, width: u32, piece: impl Fn(u32) -> Driver) -> Bits {
        let lows = (0..width).step_by(MAX_WIDTH as usize);
        lows.map(|low| self.add(piece(low), (width - low).min(MAX_WIDTH)))
            .collect()
    }

    /// `width` bits from `low` up, all of which exist.
    pub fn cut(&mut self, bits: &[Net], mut low: u32, mut width: u32) -> Bits {
        let mut result = Vec::new();
        for &net in bits {
            let size = self.width(net);
            if low < size && width > 0 {
                let taken = width.min(size - low);
                result.push(self.slice(net, low, taken));
                width -= taken;
            }
            low = low.saturating_sub(size);
        }
        result
    }

    /// `bits`, which are `from` wide, widened to `to`.
    pub fn extend(&mut self, mut bits: Bits, from: u32, to: u32, signed: bool) -> Bits {
        if from == to {
            return bits;
        }
        if to <= MAX_WIDTH {
            let net = self.join(&bits);
            return vec![self.op(if signed { Op::Sext } else { Op::Zext }, to, &[net])];
        }
        let fill = if signed {
            self.cut(&bits, from - 1, 1)[0]
        } else {
            self.constant(0, 1)
        };
        bits.extend(self.copies(fill, to - from));
        bits
    }

    /// One bit, `count` times.
    pub fn copies(&mut self, bit: Net, count: u32) -> Bits {
        let sizes = (0..count)
            .step_by(MAX_WIDTH as usize)
            .map(|low| (count - low).min(MAX_WIDTH));
        sizes
            .map(|size| {
                if size == 1 {
                    bit
                } else {
                    self.op(Op::Sext, size, &[bit])
                }
            })
            .collect()
    }

    /// The one net for at most [`MAX_WIDTH`] bits.
    pub fn join(&mut self, bits: &[Net]) -> Net {
        bits[1..]
            .iter()
            .fold(bits[0], |low, &high| self.concat(high, low))
    }

    fn concat(&mut self, high: Net, low: Net) -> Net {
        let width = self.width(high) + self.width(low);
        let repeated = match self.all[high].driver {
            Driver::Const(0) => return self.op(Op::Zext, width, &[low]),
            Driver::Op(Op::Sext, ref operand) => operand[0],
            _ => high,
        };
        if self.width(repeated) == 1 && repeated == self.slice(low, self.width(low) - 1, 1) {
            return self.op(Op::Sext, width, &[low]);
        }
        self.op(Op::Concat, width, &[high, low])
    }

    /// Whether any bit is 1.
    pub fn any(&mut self, bits: &[Net]) -> Net {
        self.reduce(bits, Op::Or, |nodes, net| {
            let zero = nodes.constant(0, nodes.width(net));
            let none = nodes.op(Op::Eq, 1, &[net, zero]);
            nodes.not(none)
        })
    }

    pub fn every(&mut self, bits: &[Net]) -> Net {
        self.reduce(bits, Op::And, |nodes, net| {
            let ones = nodes.constant(u128::MAX, nodes.width(net));
            nodes.op(Op::Eq, 1, &[net, ones])
        })
    }

    pub fn parity(&mut self, bits: &[Net]) -> Net {
        self.reduce(bits, Op::Xor, |nodes, net| {
            let each: Bits = (0..nodes.width(net))
                .map(|low| nodes.slice(net, low, 1))
                .collect();
            nodes.parity(&each)
        })
    }

    fn reduce(&mut self, bits: &[Net], op: Op, of_wide: fn(&mut Self, Net) -> Net) -> Net {
        let mut result = None;
        for &net in bits {
            let bit = if self.width(net) == 1 {
                net
            } else {
                of_wide(self, net)
            };
            result = Some(result.map_or(bit, |so_far| self.op(op, 1, &[so_far, bit])));
        }
        result.expect("a value has at least one bit")
    }
}
