# A guest buys a teapot in nine pages. A redirect counts as a page, so none is followed.
steps:
  - path: /catalogue/teapot_1/
    save: { csrf: { cookie: csrftoken } }
  - path: /basket/add/1/
    form: { csrfmiddlewaretoken: "{{csrf}}", quantity: 1 }
    expect: 302
  - path: /checkout/
    form:
      csrfmiddlewaretoken: "{{csrf}}"
      username: guest{{visitor}}@shop.example
      options: anonymous
    expect: 302
  - path: /checkout/shipping-address/
    expectPath: /checkout/shipping-address/
  - path: /checkout/shipping-address/
    form:
      csrfmiddlewaretoken: "{{csrf}}"
      first_name: Test
      last_name: Customer
      line1: "{{visitor}} High Street"
      line4: London
      postcode: N1 9GU
    expect: 302
  - path: /checkout/shipping-method/
    expect: 302
  - path: /checkout/preview/
    expectPath: /checkout/preview/
  - path: /checkout/preview/
    form: { csrfmiddlewaretoken: "{{csrf}}", action: place_order }
    expect: 302
  # The shop shows this page only to a visitor who has placed an order.
  - path: /checkout/thank-you/
    expectPath: /checkout/thank-you/
