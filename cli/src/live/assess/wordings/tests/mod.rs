mod other_causes;
mod pull;
