//! Cutting every node to the bits that its users look at.

use super::graph::{Graph, Id, Kind};
use super::table::Table;
use crate::ir::Op;

impl Graph {
    /// How many low bits of operand `at` decide the low `width` bits of `id`.
    pub fn needs(&self, id: Id, at: usize, width: u32) -> u32 {
        let node = self.at(id);
        match node.kind {
            Kind::Sum(_) => width.saturating_sub(node.weights[at].trailing_zeros()),
            Kind::Low(own) => width.min(own),
            Kind::Shr(amount) => (width + amount).min(128),
            Kind::Product | Kind::And | Kind::Or | Kind::Xor => width,
            Kind::Mux if at > 0 => width,
            Kind::Word(Op::Shl) if at == 0 => width,
            _ => 128,
        }
    }

    /// A node with the value of `root`, in which nothing is computed wider than it is used.
    pub fn narrow(&mut self, root: Id) -> Id {
        let order = self.cone(&[root], &|_| false);
        let mut widths = Table::default();
        widths.insert(root, 128);
        for &id in order.iter().rev() {
            let (node, mut width) = (self.at(id), widths.get(id).expect("its users came first"));
            if node.kind == Kind::And && node.bits >= 0 {
                width = width.min(node.range.length());
                widths.insert(id, width);
            }
            for (at, &operand) in node.operands.iter().enumerate() {
                widths.insert(
                    operand,
                    self.needs(id, at, width)
                        .max(widths.get(operand).unwrap_or(0)),
                );
            }
        }
        // Each image agrees with its node on the bits that the node's users need.
        let mut images = Table::default();
        for &id in &order {
            let (node, width) = (self.node(id), widths.get(id).expect("it was just set"));
            let mut operands = Vec::with_capacity(node.operands.len());
            for (at, &operand) in node.operands.iter().enumerate() {
                let image = images.get(operand).expect("operands come first");
                operands.push(match node.kind {
                    Kind::Sum(_) | Kind::Low(_) => image,
                    Kind::Product => self.factor(image, width),
                    _ => self.low(image, self.needs(id, at, width)),
                });
            }
            let image = self.rebuild(id, &operands);
            let whole = matches!(node.kind, Kind::Sum(_) | Kind::Product | Kind::Const(_));
            images.insert(id, if whole { image } else { self.low(image, width) });
        }
        images.get(root).expect("it is in its cone")
    }
}
