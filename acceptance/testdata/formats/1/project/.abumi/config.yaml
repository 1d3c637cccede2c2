project: p_shopshopshop
adr: [docs/adr]
guard: high
phases:
  design: docs/adr/*.md
  build: {goal: Build it.}
