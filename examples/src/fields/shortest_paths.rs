//! Graphs: Dijkstra's algorithm on a matrix of weights, with a binary heap.

use core::num::NonZeroU8;

use hls_runtime::hls;

const NODES: usize = 8;

/// A min-heap of at most `N` items.
struct Heap<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + Default + Ord, const N: usize> Heap<T, N> {
    fn new() -> Self {
        Self {
            items: [T::default(); N],
            len: 0,
        }
    }

    fn push(&mut self, item: T) {
        let mut at = self.len;
        self.items[at] = item;
        self.len += 1;
        while let Some(parent) = at.checked_sub(1).map(|before| before / 2) {
            if self.items[parent] <= self.items[at] {
                break;
            }
            self.items.swap(parent, at);
            at = parent;
        }
    }

    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.items.swap(0, self.len);
        let (heap, [least, ..]) = self.items.split_at_mut(self.len) else {
            unreachable!()
        };
        let mut at = 0;
        loop {
            let children = (2 * at + 1..heap.len()).take(2);
            match children.min_by_key(|&child| heap[child]) {
                Some(child) if heap[child] < heap[at] => {
                    heap.swap(child, at);
                    at = child;
                }
                _ => return Some(*least),
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    distance: u16,
    node: u8,
}

/// A weight of 0 means that there is no edge.
#[hls]
pub fn shortest_paths(weights: &[[u8; NODES]; NODES], distances: &mut [Option<u16>; NODES]) {
    distances.fill(None);
    let mut frontier = Heap::<Visit, { NODES * NODES }>::new();
    frontier.push(Visit::default());
    while let Some(Visit { distance, node }) = frontier.pop() {
        let node = usize::from(node);
        if distances[node].is_some() {
            continue;
        }
        distances[node] = Some(distance);
        let edges = (0..)
            .zip(&weights[node])
            .filter_map(|(to, &weight)| Some((to, NonZeroU8::new(weight)?)));
        for (to, weight) in edges.filter(|&(to, _)| distances[usize::from(to)].is_none()) {
            frontier.push(Visit {
                distance: distance + u16::from(weight.get()),
                node: to,
            });
        }
    }
}

#[test]
fn a_detour_can_be_shorter() {
    let mut weights = [[0; NODES]; NODES];
    (weights[0][1], weights[0][2], weights[2][1], weights[1][3]) = (9, 2, 3, 1);
    let mut distances = [Some(77); NODES];
    shortest_paths_hw::simulate(&weights, &mut distances);
    assert_eq!(distances[..5], [Some(0), Some(5), Some(2), Some(6), None]);
}
