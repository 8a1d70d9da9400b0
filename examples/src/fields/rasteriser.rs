//! Graphics: draws a triangle into a tile, with a depth test.

use core::ops::Sub;

use hls_runtime::hls;

const TILE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Point<T> {
    pub x: T,
    pub y: T,
}

impl<T> Point<T> {
    fn map<U>(self, f: impl Fn(T) -> U) -> Point<U> {
        Point {
            x: f(self.x),
            y: f(self.y),
        }
    }
}

impl<T: Sub<Output = T>> Sub for Point<T> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    pub colour: [u8; 3],
    pub nearness: u8,
}

/// Twice the signed area of a triangle.
fn area([a, b, c]: [Point<i32>; 3]) -> i32 {
    let (u, v) = (b - a, c - a);
    u.x * v.y - u.y * v.x
}

fn extent(values: [i32; 3]) -> core::ops::RangeInclusive<usize> {
    let [low, high] = [i32::min, i32::max].map(|pick| values.into_iter().reduce(pick).unwrap());
    low.max(0) as usize..=high.clamp(0, TILE as i32 - 1) as usize
}

/// Gives the number of pixels that were drawn.
#[hls]
pub fn rasteriser(
    corners: [Point<i8>; 3],
    paint: Pixel,
    tile: &mut [[Pixel; TILE]; TILE],
) -> usize {
    let mut corners = corners.map(|corner| corner.map(i32::from));
    match area(corners).signum() {
        0 => return 0,
        -1 => corners.swap(1, 2),
        _ => {}
    }
    let [a, b, c] = corners;
    let covers = |p| {
        [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| area([from, to, p]) >= 0)
    };
    let mut drawn = 0;
    for y in extent(corners.map(|corner| corner.y)) {
        for x in extent(corners.map(|corner| corner.x)) {
            let pixel = &mut tile[y][x];
            if covers(Point { x, y }.map(|at| at as i32)) && paint.nearness > pixel.nearness {
                *pixel = paint;
                drawn += 1;
            }
        }
    }
    drawn
}

#[test]
fn nearer_pixels_stay() {
    let corners = [(0, 0), (0, 3), (3, 0)].map(|(x, y)| Point { x, y });
    let paint = Pixel {
        colour: [255, 0, 9],
        nearness: 5,
    };
    let mut tile = [[Pixel::default(); TILE]; TILE];
    tile[1][1].nearness = 6;
    assert_eq!(rasteriser_hw::simulate(corners, paint, &mut tile).result, 9);
    assert_eq!((tile[2][1], tile[2][2]), (paint, Pixel::default()));
}
