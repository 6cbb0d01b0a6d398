# Written by "surgegate render". Edit surgegate.yaml and render again.
# Envoy needs SURGEGATE_PASS_KEYS and SURGEGATE_CONTROL_KEY in its environment.
admin:
  address:
    socket_address:
      address: 127.0.0.1
      port_value: 9901
layered_runtime:
  layers:
    - name: admin
      admin_layer: {}
static_resources:
  listeners:
    - name: ingress
      address:
        socket_address:
          address: 127.0.0.1
          port_value: 10000
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: ingress
                use_remote_address: true
                xff_num_trusted_hops: 1
                http_protocol_options:
                  accept_http_10: true
                request_headers_timeout: 30s
                upgrade_configs:
                  - upgrade_type: websocket
                http_filters:
                  - name: surgegate
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm
                      config:
                        name: surgegate
                        failure_policy: FAIL_RELOAD
                        vm_config:
                          vm_id: surgegate
                          runtime: envoy.wasm.runtime.v8
                          code:
                            local:
                              filename: dist/filter.wasm
                          environment_variables:
                            host_env_keys:
                              - SURGEGATE_PASS_KEYS
                              - SURGEGATE_CONTROL_KEY
                        configuration:
                          "@type": type.googleapis.com/google.protobuf.StringValue
                          value: '{"format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core"},{"path":"/sale/checkout","class":"checkout","room":"sale"},{"path":"/sale/*","class":"browse","room":"sale"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"29f9c2b22101","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                access_log:
                  - name: surgegate_logger
                    filter:
                      header_filter:
                        header:
                          name: :path
                          string_match:
                            prefix: /pay
                            ignore_case: true
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.access_loggers.wasm.v3.WasmAccessLog
                      config:
                        name: surgegate_logger
                        vm_config:
                          vm_id: surgegate
                          runtime: envoy.wasm.runtime.v8
                          code:
                            local:
                              filename: dist/filter.wasm
                          configuration:
                            "@type": type.googleapis.com/google.protobuf.StringValue
                            value: logger
                        configuration:
                          "@type": type.googleapis.com/google.protobuf.StringValue
                          value: '{"role":"logger","format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core"},{"path":"/sale/checkout","class":"checkout","room":"sale"},{"path":"/sale/*","class":"browse","room":"sale"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"29f9c2b22101","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
                route_config:
                  name: site
                  virtual_hosts:
                    - name: site
                      domains:
                        - "*"
                      routes:
                        - name: core
                          match:
                            path_separated_prefix: /pay
                            headers:
                              - name: :path
                                string_match:
                                  safe_regex:
                                    regex: (?:/\.*(?:[!"$&-\-0-:<->@-\[\]-~]|%[89A-Fa-f][0-9A-Fa-f])(?:\.|(?:[!"$&-\-0-:<->@-\[\]-~]|%[89A-Fa-f][0-9A-Fa-f]))*)*/?(?:\?\C*)?
                          route:
                            cluster: backend
                            timeout: 0s
                            retry_policy:
                              retry_on: connect-failure,reset-before-request
                              num_retries: 2
                          typed_per_filter_config:
                            surgegate:
                              "@type": type.googleapis.com/envoy.config.route.v3.FilterConfig
                              disabled: true
                        - name: core_unplain
                          match:
                            path_separated_prefix: /pay
                            runtime_fraction:
                              runtime_key: surgegate.enabled
                              default_value:
                                numerator: 100
                          route:
                            cluster: backend
                            timeout: 0s
                            retry_policy:
                              retry_on: connect-failure,reset-before-request
                              num_retries: 2
                        - name: gated
                          match:
                            path: /sale/checkout
                            case_sensitive: false
                            runtime_fraction:
                              runtime_key: surgegate.enabled
                              default_value:
                                numerator: 100
                          route:
                            cluster: backend_gated
                            timeout: 0s
                            idle_timeout: 60s
                        - name: gated
                          match:
                            path: /sale/checkout/
                            case_sensitive: false
                            runtime_fraction:
                              runtime_key: surgegate.enabled
                              default_value:
                                numerator: 100
                          route:
                            cluster: backend_gated
                            timeout: 0s
                            idle_timeout: 60s
                        - name: gated
                          match:
                            path_separated_prefix: /sale
                            case_sensitive: false
                            runtime_fraction:
                              runtime_key: surgegate.enabled
                              default_value:
                                numerator: 100
                          route:
                            cluster: backend_gated
                            timeout: 0s
                            idle_timeout: 60s
                        - name: other
                          match:
                            prefix: /
                            runtime_fraction:
                              runtime_key: surgegate.enabled
                              default_value:
                                numerator: 100
                          route:
                            cluster: backend
                            timeout: 0s
                            retry_policy:
                              retry_on: connect-failure,reset-before-request
                              num_retries: 2
                        - name: switched_off
                          match:
                            prefix: /
                          route:
                            cluster: backend
                            timeout: 0s
                            retry_policy:
                              retry_on: connect-failure,reset-before-request
                              num_retries: 2
                          typed_per_filter_config:
                            surgegate:
                              "@type": type.googleapis.com/envoy.config.route.v3.FilterConfig
                              disabled: true
  clusters:
    - name: backend
      type: STATIC
      connect_timeout: 10s
      load_assignment:
        cluster_name: backend
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address:
                    socket_address:
                      address: 127.0.0.1
                      port_value: 9000
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          common_http_protocol_options:
            idle_timeout: 4s
          explicit_http_config:
            http_protocol_options: {}
      circuit_breakers:
        thresholds:
          - max_connections: 1000000000
            max_pending_requests: 1000000000
            max_requests: 1000000000
            max_retries: 1000000000
    - name: backend_gated
      type: STATIC
      connect_timeout: 10s
      load_assignment:
        cluster_name: backend_gated
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address:
                    socket_address:
                      address: 127.0.0.1
                      port_value: 9000
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          common_http_protocol_options:
            idle_timeout: 4s
          explicit_http_config:
            http_protocol_options: {}
      circuit_breakers:
        thresholds:
          - max_connections: 8192
            max_pending_requests: 8192
            max_requests: 16384
