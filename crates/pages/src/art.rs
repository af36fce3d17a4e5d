//! Our own small drawings. A name always gets the same one, so a changed pack's new species have theirs too.

use std::hash::BuildHasher;

use maud::{Markup, html};
use rustc_hash::FxBuildHasher;

const INK: &str = "#2b2540";
const STEEL: &str = "#c3ccd8";
const WOOD: &str = "#8a5a32";

/// One of so many, by a name and by what it is for.
fn lot(name: &str, purpose: &str, count: usize) -> usize {
    fastrand::Rng::with_seed(FxBuildHasher.hash_one((name, purpose))).usize(..count)
}

fn shade(hue: usize, lightness: u32) -> String {
    format!("hsl({hue} 58% {lightness}%)")
}

fn picture(shapes: Markup) -> Markup {
    html! {
        svg.art viewBox="0 0 100 100" aria-hidden="true" stroke=(INK) stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round" {
            ellipse cx="50" cy="93" rx="28" ry="4" fill="#000" opacity="0.14" stroke="none" {}
            (shapes)
        }
    }
}

fn eyes(middle: i32, y: i32, apart: i32) -> Markup {
    html! {
        @for x in [middle - apart, middle + apart] {
            circle cx=(x) cy=(y) r="5.5" fill="#fff" stroke-width="1.5" {}
            circle cx=(x + 1) cy=(y) r="2.6" fill=(INK) stroke="none" {}
        }
    }
}

/// Of a Bunicorn element or an Etheremon type.
fn hue_of(element: &str) -> usize {
    match element {
        "fire" | "combat" => 12,
        "rock" | "neutral" => 32,
        "lightning" => 52,
        "earth" | "insect" => 80,
        "leaf" => 125,
        "ice" | "flyer" => 182,
        "water" => 208,
        "iron" | "dragon" => 235,
        "air" | "phantom" | "toxin" => 275,
        "mystic" | "telepath" => 320,
        other => lot(other, "hue", 360),
    }
}

/// Its shape goes by its species, and its colour by the first of its types.
pub fn monster(name: &str, types: &[impl AsRef<str>]) -> Markup {
    const BODIES: [&str; 4] = [
        "M50 30c20 0 32 16 32 34s-12 24-32 24-32-6-32-24 12-34 32-34z",
        "M50 26c14 0 20 14 25 30s6 32-25 32-30-16-25-32 11-30 25-30z",
        "M34 34h32c10 0 16 8 16 18v20c0 10-8 16-16 16H34c-8 0-16-6-16-16V52c0-10 6-18 16-18z",
        "M50 34c24 0 38 14 38 30S72 88 50 88 12 80 12 64s14-30 38-30z",
    ];
    const CRESTS: [&str; 5] = [
        "M28 46l-4-28 22 16zM72 46l4-28-22 16z",
        "M40 38C26 28 30 6 37 8s11 20 9 28zM60 38c14-10 10-32 3-30S52 28 54 36z",
        "M34 42l2-22 8 10 6-18 6 18 8-10 2 22z",
        "M50 36C36 32 30 22 30 14c12 0 19 8 20 20 2-10 9-16 20-16 0 10-8 16-20 18z",
        "M26 60C10 56 4 42 5 30c10 6 22 8 28 18zM74 60c16-4 22-18 21-30-10 6-22 8-28 18z",
    ];
    const MOUTHS: [&str; 3] = ["M43 66q7 7 14 0", "M41 66l4 5 5-4 5 4 4-5", "M44 68q3 3 6 0 3 3 6 0"];
    let hue = hue_of(types.first().map_or(name, AsRef::as_ref));
    picture(html! {
        path d=(CRESTS[lot(name, "crest", CRESTS.len())]) fill=(shade((hue + 35) % 360, 52)) {}
        @for x in [37, 63] { ellipse cx=(x) cy="88" rx="9" ry="5" fill=(shade(hue, 48)) {} }
        path d=(BODIES[lot(name, "body", BODIES.len())]) fill=(shade(hue, 64)) {}
        ellipse cx="50" cy="78" rx="15" ry="7" fill=(shade(hue, 84)) stroke="none" {}
        (eyes(50, 55, 11))
        path d=(MOUTHS[lot(name, "mouth", MOUTHS.len())]) fill="none" stroke-width="2" {}
    })
}

pub fn bunicorn(element: &str) -> Markup {
    let (fur, mane) = (shade(hue_of(element), 92), shade(hue_of(element), 66));
    picture(html! {
        path d="M38 40C24 28 22 4 31 5s15 20 15 32zM62 40C76 28 78 4 69 5S54 25 54 37z" fill=(fur) {}
        path d="M36 29l-4-14M64 29l4-14" stroke=(mane) stroke-width="4" {}
        circle cx="76" cy="80" r="7" fill=(mane) {}
        ellipse cx="50" cy="76" rx="23" ry="15" fill=(fur) {}
        ellipse cx="50" cy="52" rx="25" ry="20" fill=(fur) {}
        path d="M45 36l5-22 5 22z" fill="#f4c542" stroke-width="2" {}
        (eyes(50, 51, 11))
        path d="M44 62q3 4 6-1 3 5 6 1" fill="none" stroke-width="2" {}
        @for x in [39, 61] { ellipse cx=(x) cy="89" rx="8" ry="4" fill=(mane) {} }
    })
}

/// A class of the duel. One that we do not know takes after one that we do.
pub fn fighter(name: &str) -> Markup {
    const HELM: &str = "M29 32c0-22 34-22 34 0v-3H29zM46 14V6";
    const HOOD: &str = "M27 40C22 8 70 8 65 40c-4-18-34-18-38 0z";
    const HAT: &str = "M22 28L34 22 50 2l8 20 12 6z";
    const CLASSES: [(&str, usize, &str, &str, &str); 6] = [
        ("warrior", 4, HELM, "M73 62V26l4-8 4 8v36zM68 63h18M77 63v10", STEEL),
        ("wizard", 225, HAT, "M77 90V34m0 0a8 8 0 1 1 .1 0z", "#7fd6ff"),
        ("archer", 125, HOOD, "M73 34c20 14 20 38 0 52zM62 60h32l-5-4m5 4l-5 4", "none"),
        ("rogue", 265, HOOD, "M72 64l16-22 1 8-12 17zM69 61l11 8", STEEL),
        ("paladin", 45, HELM, "M66 28h24v15H66zM78 43v42", "#f4d675"),
        ("warlock", 310, HAT, "M78 60c-14-6-6-16-2-26 2 8 8 8 8 2 8 12 6 22-6 24z", "#b6f06e"),
    ];
    let own = name.to_lowercase();
    let known = CLASSES.iter().find(|(class, ..)| own.contains(class));
    let (_, hue, head, weapon, gleam) = *known.unwrap_or(&CLASSES[lot(name, "class", CLASSES.len())]);
    let hue = if known.is_some() { hue } else { lot(name, "hue", 360) };
    picture(html! {
        path d="M38 82v9h-5M54 82v9h6" stroke-width="5" fill="none" {}
        path d="M34 50h24l7 34H27z" fill=(shade(hue, 52)) {}
        path d="M31 70h30" stroke=(WOOD) stroke-width="4" {}
        path d="M58 56l16 9" stroke-width="5" {}
        circle cx="46" cy="36" r="16" fill="#f3cba5" {}
        path d=(head) fill=(if head == HELM { STEEL.into() } else { shade(hue, 42) }) {}
        path d="M45 37v3M55 37v3" {}
        path d=(weapon) fill=(gleam) {}
        @if head == HELM { path d="M17 54h22v14c0 8-6 12-11 15-5-3-11-7-11-15z" fill=(shade(hue, 70)) {} }
    })
}

/// Stands on the origin, and is about 44 units wide.
pub fn castle(owner: &str) -> Markup {
    html! {
        g stroke=(INK) stroke-width="1.5" stroke-linejoin="round" {
            path d="M0-30v-16l13 4.5L0-37" fill=(shade(lot(owner, "hue", 360), 55)) {}
            path d="M-21 2v-26h4v4h4v-4h4v6h1v-14h4v4h2v-4h4v4h2v-4h4v14h1v-6h4v4h4v-4h4V2z" fill="#d9d5cf" {}
            path d="M-5 2v-8a5 5 0 0 1 10 0v8z" fill=(WOOD) {}
        }
    }
}
