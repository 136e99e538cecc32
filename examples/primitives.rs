//! Chains the parallel primitives: keeps the even numbers, sorts them and adds them up. How many
//! there are stays on the GPU throughout.

use gpgpu::primitives::{Count, Primitives, Reduction};
use gpgpu::{Buffer, Gpu};

const LEN: usize = 1_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Gpu::new()?;
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<u32> = (0..LEN).map(|_| random.u32(..1000)).collect();
    let is_even: Vec<u32> = numbers.iter().map(|number| 1 - number % 2).collect();
    let (numbers, is_even) =
        (Buffer::from_slice(&gpu, &numbers)?, Buffer::from_slice(&gpu, &is_even)?);
    let evens = Buffer::zeroed(&gpu, LEN)?;
    let (kept, sum) = (Buffer::zeroed(&gpu, 1)?, Buffer::zeroed(&gpu, 1)?);

    let mut primitives = Primitives::new(&gpu)?;
    let mut commands = gpu.commands()?;
    primitives.compact(&mut commands, &numbers, &is_even, &evens, &kept, Count::All)?;
    primitives.sort(&mut commands, &evens, Count::Gpu(&kept))?;
    primitives.reduce(&mut commands, Reduction::Sum, &evens, &sum, Count::Gpu(&kept))?;
    commands.submit()?;

    let evens = evens.slice(..kept.read()?[0] as usize)?.read()?;
    let (median, sum) = (evens[evens.len() / 2], sum.read()?[0]);
    println!("{} of {LEN} are even; their median is {median} and their sum {sum}", evens.len());
    Ok(())
}
