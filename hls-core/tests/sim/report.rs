//! What the report says, and that its page works in a browser.

use hls_core::compile_str;
use std::fs;
use std::process::Command;

/// One loop that nothing holds back, one recurrence and one that is short of ports.
const SOURCE: &str = r#"
#[hls_runtime::hls]
fn kernel(links: &[u8; 256], out: &mut [u32; 64], start: u8, scale: u32) -> u32 {
    // </code></div><script>document.title = "taken"</script> & <img src=x> é
    assert!(scale != 7, "<b id=bold>`seven</b>");
    let mut sum = 0;
    for &link in links {
        sum += u32::from(link);
    }

    let mut power = scale;
    for _ in 0..500 {
        power = power.wrapping_mul(power).wrapping_mul(power) ^ sum;
    }

    for (i, word) in out.iter_mut().enumerate() {
        let at = |step: u8| u32::from(links[usize::from((i as u8).wrapping_mul(step) ^ start)]);
        *word = at(1) + at(3) + at(5) + at(7) + at(9);
    }
    power
}
"#;

fn line_with<'a>(text: &'a str, start: &str) -> &'a str {
    let found = text
        .lines()
        .find(|line| line.trim_start().starts_with(start));
    found.unwrap_or_else(|| panic!("no line starts with {start:?}:\n{text}"))
}

#[test]
fn the_text_names_each_limit_and_what_was_proved() {
    let design = compile_str(SOURCE, "kernel").unwrap();
    let text = design.report();
    for (start, part) in [
        ("cycles:", "the same for all inputs that return"),
        ("lib.rs:7:", "interval 1,"),
        ("lib.rs:7:", "limited by its trips"),
        ("lib.rs:12:", "up to 500 trips"),
        ("lib.rs:12:", "limited by recurrence through `power`"),
        ("| See lib.rs:13", "."),
        ("lib.rs:16:", "interval 3,"),
        ("lib.rs:16:", "limited by ports of `links`"),
        (
            "| Each trip makes",
            "5 accesses to `links`, through 2 ports",
        ),
        ("`links`:", "the caller's RAM, 256 × 8 bits, 2 ports"),
        ("`ap_panic` = 1", "seven</b> (lib.rs:5)"),
        ("after staging:", "multiplications"),
        ("Verilog:", "read back"),
        ("in: `start", "`scale[31:0]`"),
    ] {
        assert!(line_with(&text, start).contains(part), "{part}:\n{text}");
    }
    let most = design.max_cycles().unwrap().to_string();
    assert!(line_with(&text, "cycles:").replace(',', "").contains(&most));
}

#[test]
fn data_dependent_and_clockless_designs_say_so() {
    let source = "#[hls_runtime::hls] fn f(mut x: u32) -> u32 {
        while x > 1 { x = if x & 1 == 0 { x >> 1 } else { x.wrapping_mul(3) + 1 }; }
        x
    }";
    let text = compile_str(source, "f").unwrap().report();
    assert!(line_with(&text, "cycles:").contains("no bound was proved"));
    assert!(line_with(&text, "lib.rs:2:").contains("no bound on its trips"));
    let source = "#[hls_runtime::hls(comb)] fn f(x: u8) -> u8 { x + 1 }";
    let text = compile_str(source, "f").unwrap().report();
    assert!(line_with(&text, "cycles:").contains("combinational"));
    assert!(text.contains("no call can panic") && text.contains("storage: 0 bits"));
}

#[test]
fn storage_bits_are_those_that_the_verilog_declares() {
    let source = "#[hls_runtime::hls] fn f(a: &[u8; 100], k: u8) -> u16 {
        const SQUARES: [u16; 256] = { let (mut t, mut i) = ([0; 256], 0); while i < 256 { t[i] = (i * i) as u16; i += 1; } t };
        let mut seen = [0u16; 256];
        for &x in a { seen[usize::from(x)] += SQUARES[usize::from(x ^ k)]; }
        seen[usize::from(k)]
    }";
    let design = compile_str(source, "f").unwrap();
    let size = |range: &str| {
        let (a, b) = range.split_once(']').unwrap().0.split_once(':').unwrap();
        a.parse::<u64>().unwrap() + b.parse::<u64>().unwrap() + 1
    };
    let code = design
        .verilog()
        .lines()
        .filter_map(|line| line.split("//").next());
    let declarations = code.filter_map(|line| line.split_once(" reg "));
    let bits: u64 = declarations
        .map(|(_, rest)| rest.split('[').skip(1).map(size).product::<u64>())
        .sum();
    assert!(bits > 2 * 256 * 16);
    assert_eq!(design.storage_bits(), bits);
}

#[test]
fn the_users_text_stays_text() {
    let html = compile_str(SOURCE, "kernel").unwrap().html();
    assert!(html.contains("&lt;script&gt;document.title = &quot;taken&quot;"));
    for tag in ["<script", "<img", "<b id"] {
        assert!(!html.contains(tag), "{tag}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_page_works_in_a_browser() {
    let html = compile_str(SOURCE, "kernel").unwrap().html();
    let folder = format!("{}/browser", env!("CARGO_TARGET_TMPDIR"));
    // Without its policy, the page would run any script that had got into it.
    let lines = html
        .lines()
        .filter(|line| !line.contains("Content-Security-Policy"));
    let page =
        lines.collect::<Vec<_>>().join("\n") + "<script>" + include_str!("page.js") + "</script>";
    fs::create_dir_all(&folder).unwrap();
    fs::write(format!("{folder}/page.html"), page).unwrap();
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
        ])
        .args([
            "--window-size=1400,700",
            "--dump-dom",
            &format!("--user-data-dir={folder}/profile"),
        ])
        .arg(format!("file://{folder}/page.html"))
        .output()
        .expect("cannot run chromium");
    let dom = String::from_utf8_lossy(&output.stdout);
    let verdict = dom
        .split_once("data-failed=\"")
        .and_then(|(_, rest)| rest.split_once('"'));
    assert_eq!(
        verdict.map(|found| found.0),
        Some(""),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
