//! A line of help for each of Tilt's own names.

const HELP: &[(&str, &str)] = &[
    ("int", "A whole number."),
    ("float", "A number that may have a fraction, such as `0.5` or `25%`."),
    ("bool", "`true` or `false`."),
    ("text", "Words in quotes. They can be compared and logged, but not built."),
    ("Dice", "Dice plus or minus a number, which stay unrolled until `roll` is given them."),
    ("Outcome", "How a battle ends for the first side: `win`, `loss` or `draw`."),
    ("Side", "Who chooses: `first` or `second`."),
    ("track", "A number that the rules record, and cannot read back. The odds give its mean."),
    ("min", "The least."),
    ("max", "The greatest."),
    ("abs", "The number without its sign."),
    ("clamp", "The number, but no less than `low` and no more than `high`."),
    ("mod", "The remainder that goes with `a // b`. It has the sign of `b`."),
    ("pow", "`base` to a power. It is whole if both are."),
    ("sqrt", "The square root."),
    ("exp", "e to this power."),
    ("ln", "The natural logarithm."),
    ("floor", "Rounds down."),
    ("ceil", "Rounds up."),
    ("round", "Rounds to the nearest whole number, and halves away from zero."),
    ("trunc", "Rounds towards zero."),
    ("combinations", "A list of every way to take that many items."),
    ("roll", "A whole number from `low` to `high`, both included; or the roll of some `Dice`."),
    ("dice", "The sum of so many dice."),
    ("chance", "`true` with this probability, such as `25%`."),
    ("pick", "One item at random. Each is as likely as the next, unless there are weights."),
    ("uniform", "Any float between the two. A battle that depends on it has to be simulated."),
    ("choose", "The option that a side's player takes. A `rated` player takes the one with the highest rating."),
    ("choose_both", "The options that both sides take at once, as `.first` and `.second`."),
    ("odds", "In a claim: a battle's `.win`, `.loss`, `.draw`, `.stalemate` and `.score`."),
    ("probability", "In a claim: how often the condition is true. After a battle, it may read that battle's tracks."),
    ("mean", "In a claim: the mean of a value, or of a battle's track."),
    ("median", "In a claim: the least value that half of the runs do not exceed."),
    ("percentile", "In a claim: the least value that this share of the runs do not exceed."),
    ("len", "How many items it has."),
    ("sum", "Its items, added up."),
    ("count", "How many items are this one, or pass a test such as `u => u.hp > 0`."),
    ("sorted", "A copy, from least to greatest."),
    ("reversed", "A copy, from last to first."),
    ("highest", "A list of its greatest items, the greatest first."),
    ("lowest", "A list of its least items, the least first."),
    ("shuffled", "A copy in a random order."),
    ("indices", "A list of its indices."),
    ("index_of", "The index of the first such item. It is an error if there is none."),
    ("push", "Adds an item at the end. It is an error if there is no room."),
    ("insert", "Adds an item before this index. It is an error if there is no room."),
    ("remove", "Takes out the item at this index, and gives it."),
    ("pop", "Takes out the last item, and gives it."),
    ("take_random", "Takes out an item at random, and gives it."),
    ("clear", "Takes out every item."),
    ("filter", "A list of the items that pass the test."),
    ("map", "A list with a value for each item."),
    ("any", "Whether some item passes the test."),
    ("all", "Whether every item passes the test."),
    ("min_by", "The item with the least number. The first wins a tie."),
    ("max_by", "The item with the greatest number. The first wins a tie."),
    ("sorted_by", "A copy, from the least number to the greatest. A tie keeps its order."),
    ("with", "A copy with these fields changed."),
    ("remade", "A copy with these fields changed, and with the defaults that depend on them worked out again."),
];

pub const RECORD_METHODS: [&str; 2] = ["with(field: value)", "remade(field: value)"];

pub fn help(name: &str) -> Option<&'static str> {
    HELP.iter().find(|(own, _)| *own == name).map(|(_, help)| *help)
}

pub fn name_in(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

/// Such as `clamp(x, low, high)`.
pub fn usage(name: &str, is_method: bool) -> Option<String> {
    let all = crate::check::usages()[usize::from(is_method)]
        .clone()
        .into_iter()
        .chain(RECORD_METHODS.into_iter().filter(|_| is_method));
    all.map(String::from).find(|usage| name_in(usage) == name)
}

#[test]
fn every_function_and_method_has_its_help() {
    let lacking: Vec<_> =
        crate::check::usages().concat().into_iter().filter(|it| help(name_in(it)).is_none()).collect();
    assert_eq!(lacking, [""; 0]);
}
