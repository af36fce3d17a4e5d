//! Reads what a game hands over at a pause.

use rustc_hash::FxHashSet;
use tiltyard_lang::math::{Word, float};
use tiltyard_lang::tree::Local;
use tiltyard_lang::{Type, Value, decimal};

use super::{Pause, Register, Routine};

pub struct Paused<'r> {
    pub number: usize,
    pub pause: &'r Pause,
    pub values: &'r [Word],
    /// The registers that are live, in ascending order, and their words.
    pub registers: &'r [Register],
    pub kept: &'r [Word],
}

/// What one side may choose from.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub side: usize,
    /// For each option, the first index that it has in the rules' own list.
    pub indices: Vec<u32>,
    /// The position among those of the one that is rated highest.
    pub favourite: Option<usize>,
}

fn holds_floats(ty: &Type) -> bool {
    match ty {
        Type::Record(record) => record.fields.iter().any(|field| holds_floats(&field.ty)),
        Type::List(list) => holds_floats(&list.item),
        _ => *ty == Type::Float,
    }
}

/// What `==` gives for two values of one type. The unused end of a list is always zero.
fn are_equal(a: &[Word], b: &[Word], ty: &Type) -> bool {
    let all = |start: usize, types: &mut dyn Iterator<Item = &Type>| {
        let mut at = start;
        for ty in types {
            if !are_equal(&a[at..][..ty.size()], &b[at..][..ty.size()], ty) {
                return false;
            }
            at += ty.size();
        }
        a[..start] == b[..start]
    };
    match ty {
        _ if a == b => true,
        Type::Float => decimal::are_equal(float(a[0]), float(b[0])),
        Type::Record(record) => all(0, &mut record.fields.iter().map(|field| &field.ty)),
        Type::List(list) => all(usize::from(!list.exact), &mut std::iter::repeat_n(&list.item, list.capacity)),
        _ => false,
    }
}

/// Up to this many options, comparing each with every other is quicker than hashing.
const FEW: usize = 24;

impl Paused<'_> {
    /// The words of one menu's options.
    fn options(&self, menu: usize) -> &[Word] {
        let menus = &self.pause.menus;
        &self.values[self.pause.head + menus[..menu].iter().map(|it| it.size()).sum::<usize>()..][..menus[menu].size()]
    }

    /// Fills in an offer, whose memory is used again.
    #[inline]
    pub fn read_offer(&self, menu: usize, offer: &mut Offer) {
        let [side, count, favourite] = [1, 2, 3].map(|at| self.values[3 * menu + at]);
        let (count, favourite) = (count as u32, u32::try_from(favourite).ok());
        offer.side = side as usize;
        offer.indices.clear();
        if self.pause.menus[menu].is_distinct {
            offer.indices.extend(0..count);
            offer.favourite = favourite.map(|index| index as usize);
            return;
        }
        let (ty, words) = (&self.pause.menus[menu].option, self.options(menu));
        let item = |index: u32| &words[index as usize * ty.size()..][..ty.size()];
        let is_same = |a: u32, b: u32| are_equal(item(a), item(b), ty);
        if count as usize <= FEW || holds_floats(ty) {
            offer.indices.extend((0..count).filter(|&index| !(0..index).any(|earlier| is_same(earlier, index))));
        } else {
            let mut seen = FxHashSet::default();
            offer.indices.extend((0..count).filter(|&index| seen.insert(item(index))));
        }
        offer.favourite = favourite.and_then(|best| offer.indices.iter().position(|&index| is_same(index, best)));
    }

    /// The option at an index of the rules' own list.
    pub fn option(&self, routine: &Routine, menu: usize, index: u32) -> Value {
        let (own, words) = (&self.pause.menus[menu], self.options(menu));
        match own.capacity {
            Some(_) => routine.value(&words[index as usize * own.option.size()..], &own.option),
            None => Value::Int(words[0] + Word::from(index)),
        }
    }

    /// The words of the variables that are shown.
    pub fn shown(&self) -> &[Word] {
        self.values.get(self.pause.head + self.pause.options_size()..).unwrap_or_default()
    }

    /// The same for two pauses only if they have the same future.
    #[inline]
    pub fn key(&self, more: Word) -> u64 {
        let mix = |so_far: u64, word: &Word| {
            let wide = u128::from(so_far ^ *word as u64) * u128::from(crate::dice::FLIP);
            (wide as u64 ^ (wide >> 64) as u64).wrapping_add(crate::dice::STEP)
        };
        // Once the answer is known the options may be dead, so they are not always among what is kept.
        self.kept.iter().chain(self.values).chain([&more]).fold(mix(crate::dice::STEP, &(self.number as Word)), mix)
    }
}

/// Each variable with its value.
pub fn variables<'p>(routine: &Routine, pause: &'p Pause, mut words: &[Word]) -> Vec<(&'p Local, Value)> {
    let each = pause.shown.iter().map(|variable| {
        let value = routine.value(words, &variable.ty);
        words = &words[variable.ty.size()..];
        (variable, value)
    });
    each.collect()
}

/// The answer that gives each menu its index.
pub fn answer([first, second]: [u32; 2]) -> Word {
    Word::from(first) + Pause::BASE * Word::from(second)
}
