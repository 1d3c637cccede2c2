elements:
  shop:
    kind: system
    elements:
      api: {kind: container, name: Gateway, owners: ["@shop/api"], code: [api/**]}
      store: {kind: container, code: [store/**]}
