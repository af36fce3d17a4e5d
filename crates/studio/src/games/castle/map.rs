//! The hills, each a link.

use maud::{Markup, html};
use tiltyard::tools::words::counted;
use tiltyard_games::castle::{Hill, Trainer};
use tiltyard_lab::chart::shortened;

use crate::address::Address;
use crate::art;

const ACROSS: usize = 6;
const WIDTH: usize = 100;
const HEIGHT: usize = 96;

pub fn draw(address: &Address, hills: &[Hill], player: &Trainer, chosen: i64) -> Markup {
    let height = hills.len().div_ceil(ACROSS) * HEIGHT + 24;
    html! {
        .card.map {
            svg viewBox={"0 0 " (ACROSS * WIDTH + 40) " " (height)} role="group" aria-label="The hills" {
                @for (at, Hill { hill, castle }) in hills.iter().enumerate() {
                    // Staggered a little, so that it looks like country and not like a chessboard.
                    @let (x, y) = (at % ACROSS * WIDTH + 55 + at / ACROSS % 2 * 30, at / ACROSS * HEIGHT + 84 + at * 7 % 3 * 4);
                    @let about = castle.as_ref().map_or("free".into(), |it| format!("{}, power {}, {}", it.owner.name, it.team.power(), counted(it.bricks as usize, "brick")));
                    a.hill.own[castle.as_ref().is_some_and(|it| it.owner == *player)] href={(address.with("hill", hill)) "#hill"}
                        aria-label={"Hill " (hill) ": " (about)} aria-current=[(*hill == chosen).then_some("true")] {
                        g transform={"translate(" (x) " " (y) ")"} {
                            title { (about) }
                            rect x="-48" y="-76" width="96" height="94" rx="12" {}
                            path.mound d="M-44 0C-30-8-26-30 0-30S30-8 44 0z" {}
                            @if let Some(castle) = castle {
                                g transform="translate(0 -26)" { (art::castle(&castle.owner.name)) }
                                text.owner y="13" { (shortened(&castle.owner.name, 12)) }
                                text.power x="33" y="-56" { (castle.team.power()) }
                            }
                            text y="-7" { (hill) }
                        }
                    }
                }
            }
            p.quiet { "Beside each castle is its guards' power." }
        }
    }
}
