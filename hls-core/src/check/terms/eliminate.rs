//! Fourier–Motzkin elimination over the integers.
//!
//! Every row that is derived is a positive combination of others, rounded to whole numbers. A row
//! that overflows or exceeds the budget is dropped, which only weakens the result.

use super::range::{Range, gcd};

const MAX_ROWS: usize = 96;

/// `constant + Σ weight * unknown ≥ 0`, with the unknowns in order.
#[derive(Clone, Debug)]
pub struct Row {
    pub constant: i128,
    pub terms: Vec<(usize, i128)>,
}

/// Inequalities over integer unknowns.
#[derive(Default)]
pub struct System {
    /// The bounds of each unknown.
    pub ranges: Vec<Range>,
    pub impossible: bool,
    pub steps: u64,
    rows: Vec<Row>,
}

impl Row {
    fn weight(&self, unknown: usize) -> i128 {
        let (terms, mut at) = (self.terms.as_slice(), 0);
        while at < terms.len() {
            if terms[at].0 == unknown {
                return terms[at].1;
            }
            at += 1;
        }
        0
    }

    /// `self * own + other * theirs`.
    fn combine(&self, own: i128, other: &Row, theirs: i128) -> Option<Row> {
        let mix = |a: i128, b: i128| a.checked_mul(own)?.checked_add(b.checked_mul(theirs)?);
        let (mut left, mut right) = (self.terms.as_slice(), other.terms.as_slice());
        let mut terms = Vec::with_capacity(left.len() + right.len());
        loop {
            let unknown = match (left, right) {
                ([], []) => break,
                ([a, ..], [b, ..]) if b.0 < a.0 => b.0,
                ([first, ..], _) | (_, [first, ..]) => first.0,
            };
            let weight = mix(take(&mut left, unknown), take(&mut right, unknown))?;
            if weight != 0 {
                terms.push((unknown, weight));
            }
        }
        Some(Row {
            constant: mix(self.constant, other.constant)?,
            terms,
        })
    }
}

fn take(terms: &mut &[(usize, i128)], unknown: usize) -> i128 {
    match *terms {
        [(first, weight), rest @ ..] if *first == unknown => {
            *terms = rest;
            *weight
        }
        _ => 0,
    }
}

impl System {
    /// Requires the sum of `terms`, which are in order, to be within `range`.
    pub fn require(&mut self, terms: &[(usize, i128)], range: Range) {
        let row = Row {
            constant: 0,
            terms: terms.to_vec(),
        };
        let one = Row {
            constant: 1,
            terms: Vec::new(),
        };
        if range.low != i128::MIN {
            self.add(row.combine(1, &one, -range.low));
        }
        if range.high != i128::MAX {
            self.add(row.combine(-1, &one, range.high));
        }
    }

    fn add(&mut self, row: Option<Row>) {
        self.steps += 1;
        let Some(mut row) = row else { return };
        let (mut divisor, mut values) = (0, Some(Range::only(row.constant)));
        for &(unknown, weight) in &row.terms {
            if divisor != 1 {
                divisor = gcd(divisor, weight);
            }
            if let Some(sum) = values {
                values = sum.add_scaled(weight, self.ranges.as_slice()[unknown]);
            }
        }
        match values {
            Some(values) if values.low >= 0 => return,
            Some(values) if values.high < 0 => return self.impossible = true,
            _ if divisor < 0 || row.constant == i128::MIN => return,
            _ => {}
        }
        if divisor > 1 {
            row.terms.iter_mut().for_each(|term| term.1 /= divisor);
            row.constant = row.constant.div_euclid(divisor);
        }
        if let [(unknown, sign)] = row.terms[..] {
            let bound = if sign > 0 {
                Range::at_least(-row.constant)
            } else {
                Range::at_most(row.constant)
            };
            self.ranges[unknown] = self.ranges[unknown].meet(bound);
            self.impossible |= self.ranges[unknown].is_empty();
            return;
        }
        for old in &mut self.rows {
            if old.terms.len() == row.terms.len()
                && old.terms[0].1 == row.terms[0].1
                && old.terms == row.terms
            {
                return old.constant = old.constant.min(row.constant);
            }
        }
        if self.rows.len() < MAX_ROWS {
            self.rows.push(row);
        }
    }

    /// Eliminates every unknown but `keep`, whose range then holds all that was found.
    pub fn project(&mut self, keep: Option<usize>) {
        while !self.impossible
            && let Some(unknown) = self.cheapest(keep)
        {
            self.eliminate(unknown);
        }
    }

    /// Prefers an unknown whose weights are 1 on one side, since then no rounding is lost.
    fn cheapest(&self, keep: Option<usize>) -> Option<usize> {
        let mut counts = [([0usize; 2], [false; 2])].repeat(self.ranges.len());
        let counts = counts.as_mut_slice();
        for row in &self.rows {
            for &(unknown, weight) in &row.terms {
                let side = (weight > 0) as usize;
                counts[unknown].0[side] += 1;
                counts[unknown].1[side] |= weight != 1 && weight != -1;
            }
        }
        let (mut best, mut least, mut unknown) = (None, usize::MAX, 0);
        while unknown < counts.len() {
            let ([below, above], [a, b]) = counts[unknown];
            let cost = below * above + if a && b { 1000 } else { 4 * (a || b) as usize };
            if below + above > 0 && cost < least && keep != Some(unknown) {
                (best, least) = (Some(unknown), cost);
            }
            unknown += 1;
        }
        best
    }

    fn eliminate(&mut self, unknown: usize) {
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for row in std::mem::take(&mut self.rows) {
            match row.weight(unknown) {
                0 => self.rows.push(row),
                weight @ 1.. => lower.push((row, weight)),
                i128::MIN => {}
                weight => upper.push((row, -weight)),
            }
        }
        let range = self.ranges[unknown];
        let most = Row {
            constant: range.high,
            terms: vec![(unknown, -1)],
        };
        let least = Row {
            constant: range.low.saturating_neg(),
            terms: vec![(unknown, 1)],
        };
        for (row, weight) in &upper {
            if range.low != i128::MIN {
                self.add(row.combine(1, &least, *weight));
            }
        }
        for (row, weight) in &lower {
            if range.high != i128::MAX {
                self.add(row.combine(1, &most, *weight));
            }
            for (other, theirs) in &upper {
                let common = gcd(*weight, *theirs);
                self.add(row.combine(theirs / common, other, weight / common));
            }
        }
    }
}
