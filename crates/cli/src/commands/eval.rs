//! `tiltyard eval`

use std::path::Path;

use serde_json::json;
use tiltyard::tools::PackTools;
use tiltyard::{Call, Dice, Pack, PlayOptions};
use tiltyard_lab::{digits, export, means};

use super::Done;
use crate::arguments::Eval;
use crate::failure::Failure;
use crate::show::{self, bold, printable};
use crate::vocabulary::FLAGS;

pub fn run(eval: &Eval) -> Result<Done, Failure> {
    let pack = match eval.pack() {
        Some(path) => eval.common.load(path)?,
        None => Pack::from_files::<&str, &str>([])?.worded(FLAGS).with_settings(&eval.common.set)?,
    };
    let call = pack.expression(eval.expression()).map_err(|error| match eval.pack() {
        None if Pack::load(Path::new(eval.expression())).is_ok() => Failure::new(
            "`eval` needs an expression after the pack",
            "as in `tiltyard eval duel 'damage(Wizard, Warrior)'`",
        ),
        _ => error.into(),
    })?;
    let seeded = eval
        .number
        .or(eval.choices.as_ref().map(|_| 0))
        .map(|number| Dice::Seeded { seed: eval.analysis.seed, number });
    if let Some(dice) = eval.dice.clone().map(|script| Dice::Scripted(script.0)).or(seeded) {
        return once(eval, &call, dice);
    }

    let distribution = call.distribution(&eval.analysis.options()?).map_err(|error| {
        let pack = eval.pack().into_iter().map(|path| path.display().to_string());
        let words =
            ["eval".into()].into_iter().chain(pack).chain([eval.expression().into()]).chain(eval.common.words());
        Failure::with_command(error, &words.collect::<Vec<_>>())
    })?;
    if eval.common.json {
        return Ok(Done::json(&distribution));
    }
    let players = means::players_of(&distribution);
    if eval.csv {
        show::note_players(&players);
        return Done::csv(|csv| {
            csv.row(["value", "probability", "low", "high"])?;
            let values = distribution.values.iter().map(|it| {
                (
                    it.value.number().map_or_else(|| export::text(&it.value.to_string()), |_| it.value.to_string()),
                    it.probability,
                )
            });
            let endless = [("stalemate", distribution.stalemate), ("unfinished", distribution.unfinished)];
            let endless =
                endless.into_iter().filter(|(_, share)| *share > 0.0).map(|(name, share)| (name.into(), share));
            values.chain(endless).try_for_each(|(value, probability)| {
                let (low, high) = distribution.interval(probability);
                csv.row([value].into_iter().chain([probability, low, high].map(export::number)))
            })
        });
    }
    if let [only] = &distribution.values[..]
        && distribution.interval(only.probability) == (1.0, 1.0)
    {
        return Ok(Done::text(format!("{}{}\n", show::players(&players), printable(&only.value.to_string()))));
    }
    let mean = distribution
        .mean
        .map(|mean| format!("  mean {}\n\n", digits::mean(Some(mean), distribution.mean_error, &distribution.method)));
    let method = show::with_hint(means::method_of(&distribution, "run"), &distribution.method, eval.analysis.exact);
    let chart = show::distribution::chart(&distribution);
    Ok(Done::text(format!(
        "{}\n{}\n{chart}\n{}{method}",
        bold(&printable(eval.expression().trim())),
        show::players(&players),
        mean.unwrap_or_default()
    )))
}

fn once(eval: &Eval, call: &Call, dice: Dice) -> Result<Done, Failure> {
    let mut options = PlayOptions::new(dice);
    options.max_steps = eval.analysis.limit.max_steps;
    (options.players, options.choices) = (eval.analysis.who.players()?, super::scripted(eval.choices.as_deref()));
    let played = call.play(&options)?;
    if eval.common.json {
        return Ok(Done::json(&json!({"value": played.value, "events": played.events})));
    }
    let value = played.value.map_or("unfinished".into(), |value| printable(&value.to_string()));
    Ok(Done::text(format!("{}{value}\n", show::log::events(&played.events, played.events_left_out, false))))
}
