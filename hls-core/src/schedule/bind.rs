//! Which operations take turns on one operator.

use super::graph::Kind;
use super::resources::{Class, Resources, class};
use super::{Placed, Setting};
use crate::device::{self, Arrival};
use crate::ir::{Block, Schedule, Unit, Value};
use crate::options::Calls;
use std::collections::BTreeMap;

/// Without a limit, multipliers are shared only beyond this many DSP blocks: sharing costs LUTs.
const FREE_DSPS: u64 = 16;
/// And then by no more than this many operations.
const WAYS: usize = 4;

/// A multiplication, and the cycle of its block in which its operator is busy.
#[derive(Clone, Copy)]
struct Product {
    value: Value,
    class: Class,
    turn: (Block, u32),
}

pub fn operators(
    setting: &Setting,
    resources: &Resources,
    blocks: &[Placed],
    schedule: &mut Schedule,
) {
    let mut dividers: BTreeMap<Unit, Vec<Value>> = BTreeMap::new();
    for (&value, &unit) in &resources.dividers {
        dividers.entry(unit).or_default().push(value);
    }
    let multipliers = match (
        setting.function.interface.calls,
        setting.options.multipliers,
    ) {
        (Calls::Sequential, Some(limit)) if !resources.pooled.is_empty() => {
            within(limit as usize, products(setting, blocks, |_, _| true))
        }
        (Calls::Sequential, _) => where_free(setting, blocks),
        _ => as_placed(blocks),
    };
    let groups = dividers.into_values().chain(multipliers);
    for (index, group) in groups.filter(|group| group.len() > 1).enumerate() {
        for value in group {
            schedule.slots[value].unit = Some(Unit::from_usize(index));
        }
    }
}

fn products(
    setting: &Setting,
    blocks: &[Placed],
    wanted: impl Fn(&Placed, usize) -> bool,
) -> Vec<Product> {
    let mut products = Vec::new();
    for placed in blocks {
        let period = placed.placement.interval.unwrap_or(u32::MAX);
        for (index, node) in placed.graph.nodes.iter().enumerate() {
            if let Some(&value) = node.values.first()
                && let Some(class) = class(setting.function, value)
                && wanted(placed, index)
            {
                let turn = (placed.graph.block, placed.placement.cycles[index] % period);
                products.push(Product { value, class, turn });
            }
        }
    }
    products.sort_by_key(|product| product.turn);
    products
}

fn values(units: Vec<Vec<Product>>) -> Vec<Vec<Value>> {
    let values = |unit: Vec<Product>| unit.iter().map(|product| product.value).collect();
    units.into_iter().map(values).collect()
}

/// Products come in the order of their turns, so only a unit's last can clash.
fn is_free(unit: &[Product], product: Product) -> bool {
    unit.last().is_none_or(|last| last.turn != product.turn)
}

/// Spreads the products over `limit` operators, like with like.
fn within(limit: usize, products: Vec<Product>) -> Vec<Vec<Value>> {
    let mut units: Vec<Vec<Product>> = vec![Vec::new(); limit];
    for product in products {
        let free = units.iter_mut().filter(|unit| is_free(unit, product));
        let unlike = |unit: &[Product]| unit.first().is_some_and(|p| p.class != product.class);
        let unit = free.min_by_key(|unit| (unlike(unit), unit.len()));
        unit.expect("the schedule left it a turn").push(product);
    }
    values(units)
}

/// Shares among the products that have the time for it, until few enough DSP blocks are left.
fn where_free(setting: &Setting, blocks: &[Placed]) -> Vec<Vec<Value>> {
    let dsps = |product: &Product| device::area(setting.function, product.value).dsps;
    let mut total: u64 = products(setting, blocks, |_, _| true)
        .iter()
        .map(dsps)
        .sum();
    let has_time = |placed: &Placed, index: usize| {
        let (node, placement) = (&placed.graph.nodes[index], &placed.placement);
        let seen = |&input| placement.seen(&placed.graph, input, placement.cycles[index]);
        let end = placement.arrivals[index].time + device::mux_delay(WAYS) + placed.tails[index];
        matches!(node.kind, Kind::Op(_))
            && end <= setting.budget
            && (node.inputs.iter().map(seen)).all(|input| input.time == Arrival::REGISTER.time)
    };
    let mut open: Vec<Vec<Product>> = Vec::new();
    let mut full = Vec::new();
    for product in products(setting, blocks, has_time) {
        if total <= FREE_DSPS {
            break;
        }
        let fits = |unit: &Vec<Product>| unit[0].class == product.class && is_free(unit, product);
        let Some(index) = open.iter().position(fits) else {
            open.push(vec![product]);
            continue;
        };
        total -= dsps(&product);
        open[index].push(product);
        if open[index].len() == WAYS {
            full.push(open.remove(index));
        }
    }
    full.append(&mut open);
    values(full)
}

/// With `ii = n`, placing a product has chosen its operator.
fn as_placed(blocks: &[Placed]) -> Vec<Vec<Value>> {
    let mut units: BTreeMap<(usize, u32), Vec<Value>> = BTreeMap::new();
    for placed in blocks {
        for (node, &port) in placed.graph.nodes.iter().zip(&placed.placement.ports) {
            if let (Kind::Op(_), Some(demand)) = (node.kind, node.demand) {
                (units.entry((demand.pool, port)).or_default()).push(node.values[0]);
            }
        }
    }
    units.into_values().collect()
}
