//! The shapes that a chart is made of, as SVG.

use super::geometry::{Curve, Point, Port};

/// About how wide a character of a tag is.
const CHARACTER: f32 = 7.0;

#[derive(Default)]
pub struct Pen(pub String);

impl Pen {
    pub fn add(&mut self, markup: &str) {
        self.0 += markup;
        self.0.push('\n');
    }

    pub fn text(&mut self, class: &str, (x, y): Point, text: &str) {
        self.add(&format!(
            r#"<text class="{class}" x="{x:.0}" y="{y:.0}">{}</text>"#,
            escape(text)
        ));
    }

    pub fn rectangle(&mut self, class: &str, centre: Point, (width, height): Point, radius: u8) {
        let (x, y) = (centre.0 - width / 2.0, centre.1 - height / 2.0);
        self.add(&format!(
            r#"<rect class="{class}" x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="{radius}"/>"#
        ));
    }

    pub fn curve(&mut self, class: &str, curve: &Curve) {
        let [a, b, c, d] = curve.0.map(|(x, y)| format!("{x:.0} {y:.0}"));
        self.add(&format!(r#"<path class="way {class}" d="M{a}C{b} {c} {d}"/>"#));
    }

    pub fn line(&mut self, class: &str, from: Point, to: Point) {
        self.curve(class, &Curve([from, from, to, to]));
    }

    /// An arrow's head that points in at a port.
    pub fn arrow(&mut self, port: Port) {
        let (base, (across, down)) = (port.ahead(11.0), port.heading);
        let wing = |side: f32| (base.0 - down * side, base.1 + across * side);
        let [a, b, c] = [port.at, wing(5.5), wing(-5.5)].map(|(x, y)| format!("{x:.0} {y:.0}"));
        self.add(&format!(r#"<path class="head" d="M{a}L{b} {c}Z"/>"#));
    }

    /// A bar across the way out of a port.
    pub fn door(&mut self, port: Port) {
        let size = if port.heading.1 == 0.0 { (8.0, 24.0) } else { (24.0, 8.0) };
        self.rectangle("door", port.at, size, 1);
    }

    pub fn tag(&mut self, class: &str, centre: Point, text: &str) {
        self.rectangle(
            class,
            centre,
            (8.0 + CHARACTER * text.replace(['(', ' '], "").len() as f32, 14.0),
            7,
        );
        self.text("small", (centre.0, centre.1 + 4.0), text);
    }
}

/// Text that stays text. XML allows no control character but the line's end.
pub fn escape(text: &str) -> String {
    let text: String = text.chars().filter(|&c| c == '\n' || !c.is_control()).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// At most `most` rows of `width` characters, ending in an ellipsis if some are left out.
pub fn wrap(text: &str, width: usize, most: usize) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for word in text.split_whitespace() {
        match rows.last_mut().filter(|row| row.chars().count() + word.chars().count() < width) {
            Some(row) => *row += &format!(" {word}"),
            None => rows.push(word.chars().take(width).collect()),
        }
    }
    if rows.len() > most {
        rows[most - 1] =
            format!("{} {}", rows[most - 1], rows[most]).chars().take(width - 1).collect();
        rows[most - 1].push('…');
        rows.truncate(most);
    }
    rows
}
