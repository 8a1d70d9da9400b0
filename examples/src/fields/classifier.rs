//! Machine learning: a quantised network of two layers, put together from generic parts.

use hls_runtime::hls;

trait Layer<Input> {
    type Output;

    fn forward(&self, input: Input) -> Self::Output;

    fn then<Next: Layer<Self::Output>>(self, next: Next) -> Chain<Self, Next>
    where
        Self: Sized,
    {
        Chain(self, next)
    }
}

struct Chain<A, B>(A, B);

impl<Input, A: Layer<Input>, B: Layer<A::Output>> Layer<Input> for Chain<A, B> {
    type Output = B::Output;

    fn forward(&self, input: Input) -> Self::Output {
        self.1.forward(self.0.forward(input))
    }
}

struct Dense<'a, const IN: usize, const OUT: usize> {
    weights: &'a [[i8; IN]; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<[i8; IN]> for Dense<'_, IN, OUT> {
    type Output = [i32; OUT];

    fn forward(&self, input: [i8; IN]) -> [i32; OUT] {
        self.weights.each_ref().map(|row| {
            core::iter::zip(row, input)
                .map(|(&weight, x)| i32::from(weight) * i32::from(x))
                .sum()
        })
    }
}

/// A rectifier that also scales back to eight bits.
struct Relu<const SHIFT: u32>;

impl<const SHIFT: u32, const N: usize> Layer<[i32; N]> for Relu<SHIFT> {
    type Output = [i8; N];

    fn forward(&self, input: [i32; N]) -> [i8; N] {
        input.map(|x| i8::try_from(x.max(0) >> SHIFT).unwrap_or(i8::MAX))
    }
}

/// The class with the highest score, and that score.
#[hls]
pub fn classifier(hidden: &[[i8; 8]; 6], output: &[[i8; 6]; 3], features: [i8; 8]) -> (usize, i32) {
    let network = Dense { weights: hidden }
        .then(Relu::<4>)
        .then(Dense { weights: output });
    let scores = network.forward(features).into_iter().enumerate();
    scores
        .max_by(|(_, a), (_, b)| a.cmp(b))
        .expect("there are classes")
}

#[test]
fn picks_the_class_of_the_strongest_feature() {
    let hidden =
        core::array::from_fn(|row| core::array::from_fn(|column| 16 * i8::from(row == column)));
    let output = [[1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]];
    let run = classifier_hw::simulate(&hidden, &output, [5, -90, 20, 3, 10, 1, 0, 0]);
    assert_eq!(run.result, (1, 23));
}
