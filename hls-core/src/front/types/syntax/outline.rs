//! Takes the function bodies out of the prelude's text, since lexing is slow and few are needed.

/// The text without comments, and with each body replaced by `@` and its position in `bodies`.
///
/// This relies on rustfmt's layout: a body ends at the first `}` that is indented as its `fn` is.
pub fn outline(text: &'static str, bodies: &mut Vec<&'static str>) -> String {
    let mut outline = String::with_capacity(text.len());
    let mut function_indent = None;
    let mut rest = text;
    while let Some((line, after)) = rest.split_once('\n') {
        rest = after;
        let code = line.trim_ascii_start();
        if code.starts_with("//") {
            continue;
        }
        outline.push_str(code);
        outline.push('\n');
        if code.strip_prefix("pub ").unwrap_or(code).starts_with("fn ") {
            function_indent = Some(&line[..line.len() - code.len()]);
        }
        if let Some(last @ (b'{' | b'}' | b';')) = code.as_bytes().last()
            && let Some(indent) = function_indent.take()
            && *last == b'{'
        {
            let is_inside = |line: &&str| {
                line.strip_prefix(indent)
                    .is_none_or(|end| !end.starts_with('}'))
            };
            let length = rest
                .split_inclusive('\n')
                .take_while(is_inside)
                .map(str::len)
                .sum();
            outline.push_str(&format!("@{}", bodies.len()));
            bodies.push(&rest[..length]);
            rest = &rest[length..];
        }
    }
    outline + rest
}
