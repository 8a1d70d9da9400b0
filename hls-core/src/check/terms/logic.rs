//! Normal forms of gates and multiplexers. A bit is any node whose values are 0 and 1.

use super::graph::{FALSE, Graph, Id, Kind, MAX_OPERANDS, TRUE};
use super::range::{length, ones};

impl Graph {
    /// `1 - bit`.
    pub fn not(&mut self, bit: Id) -> Id {
        if let Some(known) = self.negations.get(bit) {
            return known;
        }
        let result = self.sum(1, &[(bit, -1)]);
        self.negations.insert(bit, result);
        self.negations.insert(result, bit);
        result
    }

    /// The node that `id` is the complement of, and the bits that are flipped.
    pub fn complement_of(&self, id: Id) -> Option<(Id, i128)> {
        let node = self.at(id);
        match (node.kind, node.operands.as_slice(), node.weights.as_slice()) {
            (Kind::Sum(mask), &[inner], [-1]) if self.covers(mask, inner) => Some((inner, mask)),
            _ => None,
        }
    }

    /// Whether `mask` is low ones, over all that `id` can have. Then `mask - id` is `mask ^ id`.
    pub fn covers(&self, mask: i128, id: Id) -> bool {
        mask & mask.wrapping_add(1) == 0 && self.at(id).bits & !mask == 0
    }

    /// The operands of `id` if it is a gate of this kind, or else `id` itself.
    pub fn inputs(&self, kind: Kind, id: Id) -> Vec<Id> {
        let node = self.at(id);
        if node.kind == kind {
            node.operands.clone()
        } else {
            vec![id]
        }
    }

    /// Whether `goal` is 1 wherever `premise` is, because its operands are among the premise's.
    pub fn plainly_implies(&self, premise: Id, goal: Id) -> bool {
        let given = self.inputs(Kind::And, premise);
        let is_given = |id: &Id| self.at(*id).is_bit() && given.contains(id);
        premise == goal || is_given(&goal) || self.inputs(Kind::And, goal).iter().all(is_given)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) if self.at(other).is_bit() => other,
            _ => self.gate(Kind::And, &[a, b]),
        }
    }

    /// The `And`, `Or` or `Xor` of `items`.
    pub fn gate(&mut self, kind: Kind, items: &[Id]) -> Id {
        if matches!(kind, Kind::Or) && items.iter().all(|&item| self.at(item).is_bit()) {
            return items
                .iter()
                .fold(FALSE, |all, &item| self.either(all, item));
        }
        let (mut constant, mut list) = self.gather(kind, items, true);
        if list.len() > MAX_OPERANDS {
            (constant, list) = self.gather(kind, items, false);
        }
        if list.is_empty() {
            return self.constant(constant);
        }
        match kind {
            Kind::And => self.finish_and(list, constant),
            _ => self.finish_or_xor(kind, list, constant),
        }
    }

    /// The constant of a gate, and its other operands in order.
    fn gather(&self, kind: Kind, items: &[Id], flatten: bool) -> (i128, Vec<Id>) {
        let xor = matches!(kind, Kind::Xor);
        let mut constant = -(matches!(kind, Kind::And) as i128);
        let mut list: Vec<Id> = Vec::new();
        for &(mut item) in items {
            if xor && let Some((inner, mask)) = self.complement_of(item) {
                constant ^= mask;
                item = inner;
            }
            let node = self.at(item);
            let flat = flatten && node.kind == kind;
            for &part in if flat {
                &node.operands
            } else {
                std::slice::from_ref(&item)
            } {
                if let Kind::Const(value) = self.at(part).kind {
                    constant = match kind {
                        Kind::And => constant & value,
                        Kind::Or => constant | value,
                        _ => constant ^ value,
                    };
                    continue;
                }
                let (sorted, mut at) = (list.as_slice(), list.len());
                while at > 0 && sorted[at - 1] > part {
                    at -= 1;
                }
                if at == 0 || sorted[at - 1] != part {
                    list.insert(at, part);
                } else if xor {
                    list.remove(at - 1);
                }
            }
        }
        (constant, list)
    }

    fn plain_gate(&mut self, kind: Kind, list: &[Id]) -> Id {
        if let &[only] = list {
            only
        } else {
            self.intern(kind, list, &[])
        }
    }

    fn finish_and(&mut self, mut list: Vec<Id>, mask: i128) -> Id {
        let mut bits = -1;
        for &item in &list {
            bits &= self.at(item).bits;
            if let Some((inner, _)) = self.complement_of(item) {
                let node = self.at(inner);
                let listed = |id: &Id| list.contains(id);
                if listed(&inner)
                    || (matches!(node.kind, Kind::And) && node.operands.iter().all(listed))
                {
                    return FALSE;
                }
            }
        }
        let mask = if bits >= 0 {
            mask & ones(length(bits))
        } else {
            mask
        };
        if bits & mask == 0 {
            return FALSE;
        }
        if bits & !mask == 0 {
            return self.plain_gate(Kind::And, &list);
        }
        let (start, width) = (mask.trailing_zeros(), mask.count_ones());
        if mask == ones(width) << start {
            let body = self.plain_gate(Kind::And, &list);
            let field = self.field(body, start, width);
            return self.sum(0, &[(field, 1 << start)]);
        }
        list.push(self.constant(mask & bits));
        self.intern(Kind::And, &list, &[])
    }

    fn finish_or_xor(&mut self, kind: Kind, mut list: Vec<Id>, constant: i128) -> Id {
        let (mut bits, mut overlap) = (0, 0);
        for &item in &list {
            overlap |= bits & self.at(item).bits;
            bits |= self.at(item).bits;
        }
        if overlap == 0 && bits & constant == 0 {
            let parts: Vec<_> = list.iter().map(|&item| (item, 1)).collect();
            return self.sum(constant, &parts);
        }
        if bits & !constant == 0 && matches!(kind, Kind::Or) {
            return self.constant(constant);
        }
        if bits & !constant == 0 && constant & constant.wrapping_add(1) == 0 {
            let body = self.finish_or_xor(kind, list, 0);
            return self.sum(constant, &[(body, -1)]);
        }
        if constant != 0 {
            list.push(self.constant(constant));
        }
        self.intern(kind, &list, &[])
    }

    /// The `Or` of two bits. What both require is taken out, so paths that rejoin cancel.
    fn either(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => return TRUE,
            (FALSE, other) | (other, FALSE) => return other,
            _ => {}
        }
        let (left, mut right) = (self.inputs(Kind::And, a), self.inputs(Kind::And, b));
        let (mut common, left): (Vec<_>, Vec<_>) = left.iter().partition(|id| right.contains(id));
        let all_bits = |ids: &[Id]| ids.iter().all(|&id| self.at(id).is_bit());
        if common.is_empty() || !(all_bits(&common) && all_bits(&left) && all_bits(&right)) {
            return self.nand_of_negations(a, b);
        }
        right.retain(|id| !common.contains(id));
        if !left.is_empty() && !right.is_empty() {
            let (a, b) = (
                self.plain_gate(Kind::And, &left),
                self.plain_gate(Kind::And, &right),
            );
            common.push(self.nand_of_negations(a, b));
        }
        self.gate(Kind::And, &common)
    }

    fn nand_of_negations(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = (self.not(a), self.not(b));
        let neither = self.and(a, b);
        self.not(neither)
    }

    /// `then` if `condition` is not 0.
    pub fn mux(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        if condition == TRUE || then == otherwise {
            return then;
        }
        if condition == FALSE {
            return otherwise;
        }
        if !self.at(condition).is_bit() {
            let zero = self.zero(condition);
            let zero = self.low(zero, 1);
            return self.mux(zero, otherwise, then);
        }
        if let Some((inner, 1)) = self.complement_of(condition) {
            return self.mux(inner, otherwise, then);
        }
        let arm = |id: Id, side: usize, bit: Id| match self.at(id) {
            node if matches!(node.kind, Kind::Mux) && node.operands[0] == condition => {
                node.operands[side]
            }
            _ if id == condition => bit,
            _ => id,
        };
        let (then, otherwise) = (arm(then, 1, TRUE), arm(otherwise, 2, FALSE));
        let then = self.without_wrap(condition, true, then);
        let otherwise = self.without_wrap(condition, false, otherwise);
        if let Some(step) = self.constant_difference(then, otherwise) {
            return self.sum(0, &[(otherwise, 1), (condition, step)]);
        }
        if self.at(then).is_bit() && self.at(otherwise).is_bit() && then.min(otherwise) <= TRUE {
            let inverse = self.not(condition);
            return match (then, otherwise) {
                (TRUE, other) => self.either(condition, other),
                (FALSE, other) => self.and(inverse, other),
                (other, TRUE) => self.either(inverse, other),
                (other, _) => self.and(condition, other),
            };
        }
        self.merge_arms(condition, then, otherwise)
            .unwrap_or_else(|| self.intern(Kind::Mux, &[condition, then, otherwise], &[]))
    }

    /// `arm` without a wrap that does nothing while `condition` is `value`.
    fn without_wrap(&mut self, condition: Id, value: bool, arm: Id) -> Id {
        let node = self.at(arm);
        let (Kind::Low(width @ 2..), &[x]) = (node.kind, node.operands.as_slice()) else {
            return arm;
        };
        let range = self.arm_range(condition, value, x, &|id| self.at(id).range);
        if self.at(x).operands.is_empty() && range.window(width) == Some(0) {
            x
        } else {
            arm
        }
    }

    /// `a - b`, if it is plain to see and a sum with it has the range of a choice between them.
    fn constant_difference(&self, a: Id, b: Id) -> Option<i128> {
        fn view<'a>(graph: &'a Graph, id: &'a Id) -> (i128, &'a [Id], &'a [i128]) {
            let node = graph.at(*id);
            match node.kind {
                Kind::Const(value) | Kind::Sum(value) => (value, &node.operands, &node.weights),
                _ => (0, std::slice::from_ref(id), &[1]),
            }
        }
        let (a, b) = (view(self, &a), view(self, &b));
        if a.1 == b.1 && a.2 == b.2 {
            a.0.checked_sub(b.0)
        } else {
            None
        }
    }

    /// One choice for two nested ones that share an arm.
    fn merge_arms(&mut self, condition: Id, then: Id, otherwise: Id) -> Option<Id> {
        for (inner, shared, taken) in [(then, otherwise, true), (otherwise, then, false)] {
            let node = self.node(inner);
            if let (Kind::Mux, &[second, a, b]) = (node.kind, node.operands.as_slice())
                && (a == shared || b == shared)
            {
                let first = if taken {
                    condition
                } else {
                    self.not(condition)
                };
                let (second, other) = if b == shared {
                    (second, a)
                } else {
                    (self.not(second), b)
                };
                let both = self.and(first, second);
                return Some(self.mux(both, other, shared));
            }
        }
        None
    }
}
