//! Text: a lexer, and an evaluator for sums of products.

use core::iter::Peekable;

use hls_runtime::hls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Unexpected { at: u8 },
    Unfinished,
    Overflow,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(i32),
    Sign(i32),
    Times,
}

struct Lexer<I: Iterator> {
    bytes: Peekable<I>,
}

impl<I: Iterator<Item = (u8, u8)>> Lexer<I> {
    fn number(&mut self, first: u8) -> Option<i32> {
        let mut value = i32::from(first - b'0');
        while let Some((_, digit)) = self.bytes.next_if(|(_, byte)| byte.is_ascii_digit()) {
            value = value
                .checked_mul(10)?
                .checked_add(char::from(digit).to_digit(10)? as i32)?;
        }
        Some(value)
    }
}

impl<I: Iterator<Item = (u8, u8)>> Iterator for Lexer<I> {
    type Item = Result<(u8, Token), Mistake>;

    fn next(&mut self) -> Option<Self::Item> {
        let (at, byte) = self.bytes.find(|(_, byte)| !byte.is_ascii_whitespace())?;
        let token = match byte {
            b'0'..=b'9' => self
                .number(byte)
                .map(Token::Number)
                .ok_or(Mistake::Overflow),
            b'+' => Ok(Token::Sign(1)),
            b'-' => Ok(Token::Sign(-1)),
            b'*' => Ok(Token::Times),
            _ => Err(Mistake::Unexpected { at }),
        };
        Some(token.map(|token| (at, token)))
    }
}

/// The text ends at its first zero byte.
#[hls]
pub fn calculator(text: &[u8; 32]) -> Result<i32, Mistake> {
    use Token::*;

    let bytes = (0..)
        .zip(text.iter().copied().take_while(|&byte| byte != 0))
        .peekable();
    let (sum, product, is_complete) = Lexer { bytes }.try_fold(
        (0i32, 1i32, false),
        |(sum, product, after_number), token| {
            let next = match (token?, after_number) {
                ((_, Number(value)), false) => product
                    .checked_mul(value)
                    .map(|product| (sum, product, true)),
                ((_, Sign(sign)), true) => sum.checked_add(product).map(|sum| (sum, sign, false)),
                ((_, Times), true) => Some((sum, product, false)),
                ((at, _), _) => return Err(Mistake::Unexpected { at }),
            };
            next.ok_or(Mistake::Overflow)
        },
    )?;
    is_complete
        .then(|| sum.checked_add(product))
        .ok_or(Mistake::Unfinished)?
        .ok_or(Mistake::Overflow)
}

#[test]
fn products_bind_more_tightly() {
    let calculate = |text: &str| {
        let mut bytes = [0; 32];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        calculator_hw::simulate(&bytes).result
    };
    assert_eq!(calculate("12 + 3*40 - 2 * 5"), Ok(122));
    assert_eq!(calculate("1 + * 2"), Err(Mistake::Unexpected { at: 4 }));
    assert_eq!(calculate("7 -"), Err(Mistake::Unfinished));
    assert_eq!(calculate("65536 * 65536"), Err(Mistake::Overflow));
}
