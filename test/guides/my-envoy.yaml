# A team's own Envoy config, from before they had Surgegate.
admin: { address: { socket_address: { address: 127.0.0.1, port_value: 9901 } } }
# PASTE runtime.yaml
static_resources:
  listeners:
    - address: { socket_address: { address: 127.0.0.1, port_value: 10000 } }
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: site
                route_config:
                  virtual_hosts:
                    - name: site
                      domains: ["*"]
                      routes:
                        - { match: { prefix: / }, route: { cluster: app } }
                # PASTE local-replies.yaml
                access_log:
                  # PASTE access-log.yaml
                http_filters:
                  # PASTE http-filters.yaml
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    # PASTE clusters.yaml
    - name: app
      load_assignment:
        cluster_name: app
        endpoints:
          - lb_endpoints:
              - endpoint: { address: { socket_address: { address: 127.0.0.1, port_value: 3000 } } }
