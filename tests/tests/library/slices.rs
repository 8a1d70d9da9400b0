//! Probes of slices and arrays.

use crate::probe::{At, Family, all};

pub const ALL: &[Family] = &[
    cuts::FAMILY,
    pieces::FAMILY,
    searches::FAMILY,
    edits::FAMILY,
    arrays::FAMILY,
    borrows::FAMILY,
];

/// A slice whose length is known only at run time.
fn head(data: &mut [u8], len: usize) -> &mut [u8] {
    let len = len.min(data.len());
    &mut data[..len]
}

family!(cuts(At(a) => At, At(b) => At, _ => (), data) {
    &data[a..b]; &data[a..=b]; &data[a..]; &data[..b]; &data[..=b]; &data[a..][b];
    (data.get(a), data.get(a..b), data.get(a..=b)); (data.get(a..), data.get(..b), data.get(..=usize::MAX - a));
    data.get_mut(a..b).map(|part| part.fill(7));
    { let part = head(data, a); ((part.len(), part.is_empty()), part.first().copied(), part.last().copied()) };
    head(data, a).split_first(); head(data, a).split_last(); head(data, a).split_at(b); head(data, a).split_at_checked(b);
    head(data, a).first_mut().map(|x| *x ^= 1); head(data, a).last_mut().map(|x| *x ^= 1);
    head(data, a).split_first_mut().map(|(x, rest)| rest.fill(*x)); head(data, a).split_last_mut().map(|(x, rest)| rest.fill(*x));
    { let (left, right) = data.split_at_mut(a); left.fill(right[0]) }; data.split_at_mut_checked(a);
    head(data, a).first_chunk::<2>(); head(data, a).last_chunk_mut::<3>();
    head(data, a).split_first_chunk_mut::<2>(); head(data, a).split_last_chunk::<2>();
    head(data, a).as_chunks::<2>(); head(data, a).as_rchunks_mut::<4>(); head(data, a).as_array::<3>();
    <[u8; 2]>::try_from(&data[a..b]).ok(); <&mut [u8; 3]>::try_from(head(data, a)).ok().map(|three| three[1] = 9);
});

family!(pieces(At(a) => At, At(b) => At, _ => (), data) {
    all(head(data, a).windows(b)); all(data.windows(3).rev()); all(head(data, a).array_windows::<2>());
    all(head(data, a).chunks(b)); all(head(data, a).chunks(2).rev()); all(data.chunks(4)); all(head(data, a).rchunks(b));
    all(head(data, a).chunks_exact(b)); all(head(data, a).rchunks_exact(b).rev());
    { let mut chunks = data.chunks_exact(b); (all(&mut chunks), chunks.remainder()) }; data.rchunks_exact(b).remainder();
    data.chunks_mut(b).for_each(|chunk| chunk.reverse()); data.chunks_exact_mut(b).into_remainder().fill(1);
    data.rchunks_mut(b).for_each(|chunk| chunk[0] = 0); data.rchunks_exact_mut(2).for_each(|chunk| chunk.swap(0, 1));
    all(head(data, a).split(|&x| x == 0)); all(head(data, a).split_inclusive(|&x| x == 0)); all(head(data, a).rsplit(|&x| x == 0));
    all(data.splitn(b, |&x| x == 0)); all(data.rsplitn(b, |&x| x == 0)); data.split_mut(|&x| x == 0).for_each(|run| run.reverse());
    all(head(data, a).chunk_by(|x, y| x <= y));
    { let mut items = data.iter(); items.nth(a); items.as_slice() };
});

family!(searches(At(a) => At, At(b) => At, _ => (), data) {
    head(data, a).contains(&(b as u8)); data.starts_with(&data[a..b]); data.ends_with(&data[a..b]);
    data.strip_prefix(&[0, 1]); data.strip_suffix(&data[a..b]);
    { data.sort(); head(data, a).binary_search(&(b as u8)) }; { data.sort(); data.binary_search_by_key(&b, |&x| x as usize / 2) };
    { data.sort(); head(data, a).partition_point(|&x| (x as usize) < b) };
    (head(data, a).is_sorted(), head(data, a).is_sorted_by(|x, y| x >= y), head(data, a).is_sorted_by_key(|x| x / 2));
    (data[..a] == data[b..], data[a..] == [0, 0], [0] != &data[a..]); (data[..a].cmp(&data[b..]), data[..a] < data[b..]);
    (data.is_ascii(), data[..a].eq_ignore_ascii_case(&data[b..]));
    { data.iter_mut().for_each(|x| *x = b" \taZ"[*x as usize % 4]); data.make_ascii_uppercase(); data.trim_ascii() };
});

family!(edits(At(a) => At, At(b) => At, At(c) => At, data) {
    data.swap(a, b); head(data, a).reverse(); head(data, a).fill(3);
    { let mut count = 0; head(data, a).fill_with(|| { count += 1; count }) };
    { let copy = *data; data[..a].copy_from_slice(&copy[b..]) }; { let copy = data.clone(); data[a..].clone_from_slice(&copy[..3]) };
    { let (left, right) = data.split_at_mut(4); left.swap_with_slice(&mut right[a..]) };
    data.copy_within(a..b, c); data.copy_within(..2, c);
    head(data, a).rotate_left(b); head(data, a).rotate_right(b); head(data, a).rotate_left(1); head(data, a).rotate_right(1);
    head(data, a).sort_unstable(); data.sort_by(|x, y| y.cmp(x)); data.sort_by_key(|x| x % 3); data.sort_unstable_by_key(|x| x % 3);
});

family!(arrays(At(a) => At, At(b) => At, _ => (), data) {
    data.map(|x| x as usize + a)[b]; core::array::from_fn::<_, 20, _>(|i| i * a)[b]; core::array::repeat::<_, 3>(a);
    (data.as_slice().len(), data.each_ref().map(|x| !x)); { let [x, .., y] = data.each_mut(); core::mem::swap(x, y) };
    all((*data).into_iter().skip(a).rev()); { let mut items = [a, b, 3].into_iter(); (items.next_back(), items.as_slice().len()) };
    ([a, b] == [b, 3], [a, b] < [b, a], [[a, 1], [b, 2]].iter().max().copied());
    [[a, 1], [b, 2]].as_flattened()[a]; { let mut grid = [[0; 2]; 3]; grid.as_flattened_mut()[a] = b; grid };
    (AsRef::<[u8]>::as_ref(data).len(), <[u16; 3]>::default(), <&[u8]>::default());
});

family!(borrows(At(a) => At, At(b) => At, At(c) => At, data) {
    data.get_disjoint_mut([a, b]).map(|[x, y]| core::mem::swap(x, y)).map_err(|e| e == core::slice::GetDisjointMutError::IndexOutOfBounds);
    data.get_disjoint_mut([a..b, c..9]).map(|[x, y]| x.fill(y.len() as u8)).is_ok(); data.get_disjoint_mut([0..=a, b..=c]).ok();
    { let mut rest = &data[..]; ((rest.split_off(..a), rest.split_off(b..)), (rest.split_off_first(), rest.split_off_last()), rest) };
    { let mut rest = &mut data[..]; rest.split_off_mut(..=a).map(|part| part.fill(1)); rest.split_off_first_mut().map(|x| *x = 2); rest.split_off_last_mut().copied() };
    { let mut rest = &mut data[..a]; while let Some((first, tail)) = core::mem::take(&mut rest).split_first_mut() { *first = tail.len() as u8; rest = tail; } };
    core::slice::from_ref(&data[a])[b / 8]; core::slice::from_mut(&mut data[a]).fill(7); *core::array::from_mut(&mut data[a]) = *core::array::from_ref(&(b as u8));
    { let mut maybe = a.checked_sub(b); maybe.as_mut_slice().fill(c); all(maybe.as_slice().iter()) };
    { let mut items = [a, b, c].into_iter(); items.next(); items.as_mut_slice().reverse(); all(items) };
    { let mut items = data.iter().peekable(); (items.next_if_map(|x| x.checked_sub(1).ok_or(x)), items.next_if_map_mut(|x| x.checked_sub(2)), all(items)) };
    { use core::ops::Bound::*; (data.get((Excluded(a), Included(b))), &data[(Included(a), Unbounded)], data.get((Excluded(usize::MAX - a), Excluded(b)))) };
    { let Ok(wide) = u64::try_from(a as u32); let Ok(maybe) = Option::<usize>::try_from(b); (wide, maybe, core::ops::RangeBounds::<usize>::contains(&(&a..&b), &c)) };
    (<[usize; 5]>::from((a, b, c, a, b)), <(usize,)>::from([c]).0, f32::from_le_bytes(1.5f32.to_be_bytes()));
    { let cell = core::cell::OnceCell::new(); (a < b).then(|| cell.set(a)); (*cell.get_or_init(|| c), cell.set(b), cell.into_inner()) };
    { let mut kept = core::mem::ManuallyDrop::new(a); *kept += b; core::mem::ManuallyDrop::into_inner(kept) };
});
