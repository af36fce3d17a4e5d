//! The styles and the scripts, which are built into the program.

macro_rules! files {
    ($($name:literal),+ $(,)?) => {
        [$(($name, include_str!(concat!("../assets/", $name)))),+]
    };
}

const FILES: &[(&str, &str)] = &files![
    "base.css",
    "lab.css",
    "games.css",
    "wild.css",
    "icon.svg",
    "dom.js",
    "host.js",
    "view.js",
    "controls.js",
    "links.js",
    "morph.js",
    "live.js",
    "viewer.js",
    "wild.js",
    "wild-keys.js",
    "wild-panel.js",
    "wild-picture.js",
];

/// Its media type and its text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let kind = match name.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    FILES.iter().find(|(own, _)| *own == name).map(|(_, text)| (kind, *text))
}

pub fn scripts() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name).filter(|name| name.ends_with(".js"))
}
