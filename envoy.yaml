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
                skip_xff_append: true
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
                          value: '{"format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core"},{"path":"/sale/checkout","class":"checkout","room":"sale"},{"path":"/sale/*","class":"browse","room":"sale"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"51d9a93581e1","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
                  - name: surgegate_forwarding
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                      default_source_code:
                        inline_string: |
                          local settings = {
                            originHost = nil,
                            hosts = {  },
                            proxies = { "127.0.0.0/8", "10.0.0.1/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "::1", "fc00::/7" },
                            cloudflare = { "103.21.244.0/22", "103.22.200.0/22", "103.31.4.0/22", "104.16.0.0/13", "104.24.0.0/14", "108.162.192.0/18", "131.0.72.0/22", "141.101.64.0/18", "162.158.0.0/15", "172.64.0.0/13", "173.245.48.0/20", "188.114.96.0/20", "190.93.240.0/20", "197.234.240.0/22", "198.41.128.0/17", "2400:cb00::/32", "2405:8100::/32", "2405:b500::/32", "2606:4700::/32", "2803:f800::/32", "2a06:98c0::/29", "2c0f:f248::/32" },
                            echoPath = "/.surgegate/echo",
                            inviteQuery = "surgegate_invite=",
                            inviteLinkPrefix = "/.surgegate/invite",
                            noDirective = "surgegate-none",
                          }

                          -- IP addresses and ranges, as strings of "0" and "1". An address is in a range when it starts
                          -- with the range's string. The first character is the IP version, which keeps the two apart.

                          local function binary(number, width)
                            local digits = {}
                            for place = width, 1, -1 do
                              digits[place] = number % 2
                              number = math.floor(number / 2)
                            end
                            return table.concat(digits)
                          end

                          local OCTETS, HEX_DIGITS = {}, {}
                          for number = 0, 255 do OCTETS[tostring(number)] = binary(number, 8) end
                          for number = 0, 15 do HEX_DIGITS[string.format("%x", number)] = binary(number, 4) end

                          local function ipv4Bits(address)
                            local a, b, c, d = address:match("^(%d+)%.(%d+)%.(%d+)%.(%d+)$")
                            a, b, c, d = OCTETS[a], OCTETS[b], OCTETS[c], OCTETS[d]
                            return a and b and c and d and "4" .. a .. b .. c .. d
                          end

                          local function groupBits(groups)
                            local digits = groups:gsub("(%x+):?", function(group) return ("0"):rep(4 - #group) .. group end)
                            return (digits:gsub("%x", HEX_DIGITS))
                          end

                          local function ipv6Bits(address)
                            local before, after = address:match("^(.-)::(.*)$")
                            local head, tail = groupBits(before or address), groupBits(after or "")
                            local bits = head .. ("0"):rep(before and 128 - #head - #tail or 0) .. tail
                            return #bits == 128 and not bits:find("[^01]") and "6" .. bits or nil
                          end

                          -- Returns an address as it is usually written, and its bits. Returns nothing for any other text.
                          -- Proxies and Envoy may add brackets or a port, and may write IPv4 as ::ffff:192.0.2.1.
                          local function parseAddress(text)
                            local address = text:match("^([%d.]+):?%d*$")
                            if not address then
                              address = (text:match("^%[(.+)%]:?%d*$") or text):lower()
                              address = address:match("^::ffff:(%d+%.[%d.]+)$") or address
                            end
                            local bits = ipv4Bits(address) or #address < 40 and ipv6Bits(address)
                            if bits then return address, bits end
                          end

                          -- Takes a list of ranges such as "192.0.2.0/24", or of single addresses.
                          local function parseRanges(texts)
                            local ranges = {}
                            for index, text in ipairs(texts) do
                              local address, length = text:match("^([^/]+)/?(%d*)$")
                              local _, bits = parseAddress(address)
                              ranges[index] = bits:sub(1, 1 + (tonumber(length) or 128))
                            end
                            return ranges
                          end

                          -- The IPv4 /24 or IPv6 /48 of an address, as the number that a pass's "net" claim holds.
                          local function networkNumber(bits)
                            local number = 1
                            for digit in bits:sub(2, bits:sub(1, 1) == "4" and 25 or 49):gmatch(".") do
                              number = number * 2 + tonumber(digit)
                            end
                            return number
                          end

                          local function isInRanges(bits, ranges)
                            for _, range in ipairs(ranges) do
                              if bits:sub(1, #range) == range then return true end
                            end
                            return false
                          end

                          -- Gives the backend the visitor's Host, and X-Forwarded headers that a visitor cannot forge.
                          -- It runs on core routes too, which is safe: Envoy logs a script's error and lets the request go on.
                          -- "surgegate render" puts `settings` and addresses.lua in front of this file.

                          local LOOPBACK = parseRanges({ "127.0.0.0/8", "::1" })
                          local PROXIES = parseRanges(settings.proxies)
                          local CLOUDFLARE = parseRanges(settings.cloudflare)

                          -- Some frameworks, Rails and Spring among them, prefer these to the three headers that we set.
                          local COMPETING_HEADERS = { "forwarded", "x-forwarded-port", "x-forwarded-scheme", "x-forwarded-ssl" }

                          -- The Worker fills these with a placeholder, so that workerd does not fill them with "no-cache".
                          local CACHE_HEADERS = { "cache-control", "pragma" }

                          local MAX_REMEMBERED = 4096
                          local MAX_HOST_LENGTH = 260

                          -- Hosts and addresses repeat from request to request, so what is worked out from them is kept.
                          local function remembered(compute)
                            local results, count = {}, 0
                            return function(text)
                              if #text > MAX_HOST_LENGTH then return false end
                              if results[text] == nil then
                                if count == MAX_REMEMBERED then results, count = {}, 0 end
                                results[text], count = compute(text) or false, count + 1
                              end
                              return results[text]
                            end
                          end

                          -- Returns the host in lower case, without its port or a final dot. A list of hosts gives false.
                          local hostOf = remembered(function(authority)
                            local host = authority:match("^([%w_.-]-)%.?:%d+$")
                              or authority:match("^([%w_.-]-)%.?$")
                              or authority:match("^(%[[%x:]+%]):%d+$")
                              or authority:match("^%[[%x:]+%]$")
                            return host and host:lower()
                          end)

                          local isVisitorHost = remembered(function(authority)
                            local host = hostOf(authority) or ""
                            for _, name in ipairs(settings.hosts) do
                              if name == host or name:sub(1, 1) == "*" and host:sub(1 - #name) == name:sub(2) then
                                return true
                              end
                            end
                          end)

                          -- Describes a peer, or an entry of X-Forwarded-For. Text that is no address gives false.
                          local hopOf = remembered(function(text)
                            local address, bits = parseAddress(text)
                            return address and {
                              address = address,
                              bits = bits,
                              isLoopback = isInRanges(bits, LOOPBACK),
                              isProxy = isInRanges(bits, PROXIES),
                              isCloudflare = isInRanges(bits, CLOUDFLARE),
                            }
                          end)

                          -- A Worker cannot choose the Host of its request, so it names the visitor's in X-Forwarded-Host.
                          local function hostFromWorker(headers, authority)
                            if not settings.originHost or hostOf(authority) ~= settings.originHost then return nil end
                            local forwarded = headers:get("x-forwarded-host")
                            return forwarded and isVisitorHost(forwarded) and forwarded or nil
                          end

                          -- With use_remote_address, Envoy adds the peer to X-Forwarded-For. For a peer on loopback it adds
                          -- the machine's own address, which it does not take for the client's as it would a proxy's entry.
                          local function isAddedByEnvoy(entry, peer, info)
                            local hop = hopOf(entry)
                            if not hop or hop.address ~= entry then return false end
                            if not peer.isLoopback then return hop.bits == peer.bits end
                            local client = hopOf(info:downstreamRemoteAddress())
                            return not client or hop.bits ~= client.bits
                          end

                          -- Each proxy adds its own client to the end of X-Forwarded-For. So the list is read backwards, for
                          -- as long as the one who wrote the entry is trusted. Cloudflare is the outermost proxy: whatever
                          -- stands before its entry came from the visitor.
                          local function visitorAddress(list, peer, info)
                            local entries = {}
                            for entry in list:gmatch("[^, \t]+") do entries[#entries + 1] = entry end
                            if #entries > 0 and isAddedByEnvoy(entries[#entries], peer, info) then entries[#entries] = nil end

                            local writer = peer
                            for index = #entries, 1, -1 do
                              local client = hopOf(entries[index])
                              if not client then break end
                              if writer.isCloudflare or not (client.isProxy or client.isCloudflare) then return client.address end
                              writer = client
                            end
                            return writer.address
                          end

                          -- Returns the visitor's address and scheme. Headers count only when a trusted proxy sent them.
                          local function visitorOf(handle, headers, isFromWorker)
                            local info = handle:streamInfo()
                            -- A peer without an IP address is on a Unix socket, and so on this machine.
                            local peer = hopOf(info:downstreamDirectRemoteAddress()) or hopOf("127.0.0.1")
                            local address, scheme = peer.address, nil
                            if peer.isProxy or peer.isCloudflare or peer.isLoopback and isFromWorker then
                              local list = headers:get("x-forwarded-for")
                              if list then address = visitorAddress(list, peer, info) end
                              scheme = headers:get("x-forwarded-proto")
                            end
                            if scheme ~= "https" and scheme ~= "http" then
                              scheme = info:downstreamSslConnection() and "https" or "http"
                            end
                            return address, scheme
                          end

                          -- "surgegate doctor" asks for this, to learn what the backend would have been told.
                          local function answerEcho(handle, host, scheme, address)
                            local headers = {
                              [":status"] = "200",
                              ["content-type"] = "application/json",
                              ["cache-control"] = "no-store",
                            }
                            local body = '{"host":"%s","scheme":"%s","address":"%s"}'
                            handle:respond(headers, body:format(hostOf(host) and host or "", scheme, address))
                          end

                          -- For a request that went round the Worker, the Wasm filter names the network of its pass.
                          local function isFromOtherNetwork(networkHeader, address)
                            local required = networkHeader:match("^only (%d+)$")
                            local visitor = required and hopOf(address)
                            return visitor and not visitor.isLoopback and networkNumber(visitor.bits) ~= tonumber(required)
                          end

                          local function refusePass(handle)
                            local headers = {
                              [":status"] = "403",
                              ["content-type"] = "application/problem+json",
                              ["cache-control"] = "no-store",
                              ["surgegate-refusal"] = "pass_required",
                            }
                            handle:respond(headers, '{"title":"Forbidden","status":403,"code":"pass_required",'
                              .. '"detail":"this pass was issued on another network; send the request through the Worker"}')
                          end

                          -- On Cloudflare only the rooms' paths and /.surgegate/ go to the Worker. An invite link to any other
                          -- path is therefore redirected to /.surgegate/, so that the invite counts and the backend never sees it.
                          local function isInviteLink(headers, path)
                            return path:find(settings.inviteQuery, 1, true) and headers:get(":method") == "GET"
                              and path:find("^/.*[?&]" .. settings.inviteQuery) and not path:find("^/%.surgegate/")
                          end

                          function envoy_on_request(handle)
                            local headers = handle:headers()
                            local authority = headers:get(":authority") or ""
                            local restored = hostFromWorker(headers, authority)
                            local address, scheme = visitorOf(handle, headers, restored ~= nil)

                            if restored then
                              headers:replace(":authority", restored)
                            else
                              headers:replace("x-forwarded-host", authority)
                            end
                            headers:replace("x-forwarded-for", address)
                            headers:replace("x-envoy-external-address", address)
                            headers:replace("x-forwarded-proto", scheme)
                            for _, name in ipairs(COMPETING_HEADERS) do headers:remove(name) end
                            -- A monitor sends its token on every path, including those that do not pass through the Worker.
                            headers:remove("surgegate-bypass")
                            for _, name in ipairs(CACHE_HEADERS) do
                              if headers:get(name) == settings.noDirective then headers:remove(name) end
                            end

                            local networkHeader = headers:get("surgegate-network")
                            if networkHeader then headers:remove("surgegate-network") end

                            local path = headers:get(":path") or ""
                            if path == settings.echoPath then
                              answerEcho(handle, restored or authority, scheme, address)
                            elseif networkHeader and isFromOtherNetwork(networkHeader, address) then
                              refusePass(handle)
                            elseif isInviteLink(headers, path) then
                              local location = settings.inviteLinkPrefix .. path
                              handle:respond({ [":status"] = "302", location = location, ["cache-control"] = "no-store" }, "")
                            end
                          end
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
                          value: '{"role":"logger","format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core"},{"path":"/sale/checkout","class":"checkout","room":"sale"},{"path":"/sale/*","class":"browse","room":"sale"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"51d9a93581e1","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
                local_reply_config:
                  mappers:
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_over_')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\b') || request.headers['accept-language'].matches(r'(?i), *ja\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\b.*, *ja\b'))
                      body:
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ただいま混み合っています</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ただいま混み合っています</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_over_')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\\b') || request.headers['accept-language'].matches(r'(?i), *ja\\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\\b.*, *ja\\b'))"
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ただいま混み合っています</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ただいま混み合っています</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_over_')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD'])
                      body:
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>It’s very busy right now</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>It’s very busy right now</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_over_')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD'])"
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>It’s very busy right now</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>It’s very busy right now</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.headers['surgegate-refusal'] == 'pass_required'
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\b') || request.headers['accept-language'].matches(r'(?i), *ja\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\b.*, *ja\b'))
                      body:
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ご案内の状況を確認できませんでした</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ご案内の状況を確認できませんでした</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.headers['surgegate-refusal'] == 'pass_required'
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\\b') || request.headers['accept-language'].matches(r'(?i), *ja\\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\\b.*, *ja\\b'))"
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ご案内の状況を確認できませんでした</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ご案内の状況を確認できませんでした</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.headers['surgegate-refusal'] == 'pass_required'
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD'])
                      body:
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We couldn’t confirm your turn</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We couldn’t confirm your turn</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.headers['surgegate-refusal'] == 'pass_required'
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD'])"
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We couldn’t confirm your turn</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We couldn’t confirm your turn</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_ambiguous_path')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\b') || request.headers['accept-language'].matches(r'(?i), *ja\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\b.*, *ja\b'))
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>このページは表示できません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>このページは表示できません</h1><p>アドレスをご確認いただくか、トップページからやり直してください。</p><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_ambiguous_path')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\\b') || request.headers['accept-language'].matches(r'(?i), *ja\\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\\b.*, *ja\\b'))"
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>このページは表示できません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>このページは表示できません</h1><p>アドレスをご確認いただくか、トップページからやり直してください。</p><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_ambiguous_path')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD'])
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We can’t open this page</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We can’t open this page</h1><p>Please check the address, or start again from the home page.</p><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: response.code_details.startsWith('surgegate_ambiguous_path')
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD'])"
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We can’t open this page</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We can’t open this page</h1><p>Please check the address, or start again from the home page.</p><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UC
                                  - UR
                                  - LR
                                  - UT
                                  - SI
                                  - UPE
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\b') || request.headers['accept-language'].matches(r'(?i), *ja\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\b.*, *ja\b'))
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_failed
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UC
                                  - UR
                                  - LR
                                  - UT
                                  - SI
                                  - UPE
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\\b') || request.headers['accept-language'].matches(r'(?i), *ja\\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\\b.*, *ja\\b'))"
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_failed
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>入力内容が届いたかどうかを確認できません。送信し直す前に、マイページやメールで手続きが完了していないかをご確認ください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UC
                                  - UR
                                  - LR
                                  - UT
                                  - SI
                                  - UPE
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD'])
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_failed
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UC
                                  - UR
                                  - LR
                                  - UT
                                  - SI
                                  - UPE
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD'])"
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_failed
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>We can’t tell whether your form arrived. Before you send it again, check whether it went through, for example in your account or your email.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UF
                                  - UH
                                  - UO
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\b') || request.headers['accept-language'].matches(r'(?i), *ja\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\b.*, *ja\b'))
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_unreachable
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UF
                                  - UH
                                  - UO
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD']) && (request.headers['accept-language'].matches(r'(?i)^ja\\b') || request.headers['accept-language'].matches(r'(?i), *ja\\b') && !request.headers['accept-language'].matches(r'(?i)(^|,) *en\\b.*, *ja\\b'))"
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_unreachable
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UF
                                  - UH
                                  - UO
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: (request.method in ['GET', 'HEAD'])
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_unreachable
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main></html>'
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        and_filter:
                          filters:
                            - header_filter:
                                header:
                                  name: accept
                                  string_match:
                                    contains: text/html
                            - response_flag_filter:
                                flags:
                                  - UF
                                  - UH
                                  - UO
                            - extension_filter:
                                name: cel
                                typed_config:
                                  "@type": type.googleapis.com/envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter
                                  expression: "!(request.method in ['GET', 'HEAD'])"
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_unreachable
                        - header:
                            key: Cache-Control
                            value: no-store
                      body:
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main></html>
                      body_format_override:
                        content_type: text/html; charset=utf-8
                        text_format_source:
                          inline_string: "%LOCAL_REPLY_BODY%"
                    - filter:
                        response_flag_filter:
                          flags:
                            - UC
                            - UR
                            - LR
                            - UT
                            - SI
                            - UPE
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_failed
                        - header:
                            key: Cache-Control
                            value: no-store
                      body_format_override:
                        content_type: application/problem+json
                        json_format:
                          title: The backend did not answer
                          status: "%RESPONSE_CODE%"
                          code: backend_failed
                          detail: "%LOCAL_REPLY_BODY%"
                    - filter:
                        response_flag_filter:
                          flags:
                            - UF
                            - UH
                            - UO
                      headers_to_add:
                        - header:
                            key: Surgegate-Refusal
                            value: backend_unreachable
                        - header:
                            key: Cache-Control
                            value: no-store
                      body_format_override:
                        content_type: application/problem+json
                        json_format:
                          title: The backend did not answer
                          status: "%RESPONSE_CODE%"
                          code: backend_unreachable
                          detail: "%LOCAL_REPLY_BODY%"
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
