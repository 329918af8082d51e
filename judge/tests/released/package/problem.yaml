name: Double
type: scoring
validation: custom interactive
