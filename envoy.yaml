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
                          value: '{"format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core","name":"/pay/*"},{"path":"/sale/checkout","class":"checkout","room":"sale","name":"/sale/checkout"},{"path":"/sale/*","class":"browse","room":"sale","name":"/sale/*"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"7fc4ebd480d1","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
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
                            selfHostedEdge = nil,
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
                            -- A self-hosted edge needs the rest of the request as it came. It then sends it back to Envoy.
                            if settings.selfHostedEdge and handle:metadata():get("to_edge") then return end
                            for _, name in ipairs(COMPETING_HEADERS) do headers:remove(name) end
                            -- A monitor's token or an app's invite may also come on a path that does not pass through the Worker.
                            headers:remove("surgegate-bypass")
                            headers:remove("surgegate-invite")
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
                          value: '{"role":"logger","format":1,"scope":"surgegate","routes":[{"path":"/pay/*","class":"core","name":"/pay/*"},{"path":"/sale/checkout","class":"checkout","room":"sale","name":"/sale/checkout"},{"path":"/sale/*","class":"browse","room":"sale","name":"/sale/*"}],"rooms":{"sale":{"cookie":"surgegate_pass_sale","checkoutGraceMs":60000}},"configVersion":"7fc4ebd480d1","mode":"enforce","requestsPerSecond":5000,"perPass":{"perSecond":20,"burst":100}}'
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
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ただいま混み合っています</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ただいま混み合っています</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ただいま混み合っています</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ただいま混み合っています</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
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
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>It’s very busy right now</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>It’s very busy right now</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع مزدحم جدًا الآن","أبقِ هذه الصفحة مفتوحة. ستعيد المحاولة تلقائيًا بعد قليل.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","C’è moltissima affluenza in questo momento","Tieni aperta questa pagina. Riproverà da sola tra poco.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Gerade ist sehr viel los","Bitte lassen Sie diese Seite geöffnet. Sie versucht es gleich von selbst erneut.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site est très fréquenté","Gardez cette page ouverte. Elle réessaiera d’elle-même dans un instant.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Há muitos acessos no momento","Mantenha esta página aberta. Ela tentará de novo sozinha em instantes.","Voltar","Página inicial"],"es-Latn":["es","ltr","Hay muchísima demanda en este momento","Mantén esta página abierta. Volverá a intentarlo sola en un momento.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","अभी बहुत ज़्यादा भीड़ है","यह पेज खुला रखें। यह थोड़ी देर में खुद फिर कोशिश करेगा।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Saat ini sangat ramai","Biarkan halaman ini terbuka. Sebentar lagi halaman akan mencoba lagi secara otomatis.","Kembali","Beranda"],"th-Thai":["th","ltr","ขณะนี้มีผู้ใช้หนาแน่นมาก","โปรดเปิดหน้านี้ไว้ ระบบจะลองใหม่เองในอีกสักครู่","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","目前人潮過多","請保持此頁面開啟，稍後將自動重試。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","当前访问人数过多","请保持此页面打开，稍后将自动重试。","返回","首页"],"ko-Kore":["ko","ltr","지금 접속자가 매우 많습니다","이 페이지를 열어 두세요. 잠시 후 자동으로 다시 시도합니다.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Hiện đang quá đông","Hãy giữ trang này mở. Trang sẽ tự thử lại sau giây lát.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","ただいま混み合っています","このままお待ちください。まもなく自動で再接続します。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>'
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>It’s very busy right now</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>It’s very busy right now</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع مزدحم جدًا الآن","لم يُرسَل نموذجك. أعد تحميل هذه الصفحة بعد قليل لإرساله من جديد، أو ارجع إلى النموذج.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","C’è moltissima affluenza in questo momento","Il tuo modulo non è stato inviato. Tra poco ricarica questa pagina per inviarlo di nuovo, oppure torna al modulo.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Gerade ist sehr viel los","Ihr Formular wurde nicht gesendet. Laden Sie diese Seite gleich neu, um es erneut zu senden, oder gehen Sie zurück zum Formular.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site est très fréquenté","Votre formulaire n’a pas été envoyé. Dans un instant, rechargez cette page pour le renvoyer, ou revenez au formulaire.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Há muitos acessos no momento","Seu formulário não foi enviado. Em instantes, recarregue esta página para enviá-lo de novo ou volte ao formulário.","Voltar","Página inicial"],"es-Latn":["es","ltr","Hay muchísima demanda en este momento","Tu formulario no se envió. En un momento, recarga esta página para enviarlo de nuevo o vuelve al formulario.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","अभी बहुत ज़्यादा भीड़ है","आपका फ़ॉर्म नहीं भेजा गया। इसे फिर भेजने के लिए थोड़ी देर में पेज रीलोड करें, या फ़ॉर्म पर लौटें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Saat ini sangat ramai","Formulir Anda tidak terkirim. Sebentar lagi, muat ulang halaman ini untuk mengirimnya lagi, atau kembali ke formulir.","Kembali","Beranda"],"th-Thai":["th","ltr","ขณะนี้มีผู้ใช้หนาแน่นมาก","แบบฟอร์มของคุณยังไม่ถูกส่ง รอสักครู่แล้วโหลดหน้านี้ใหม่เพื่อส่งอีกครั้ง หรือกลับไปที่แบบฟอร์ม","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","目前人潮過多","您的表單未送出。請稍後重新整理此頁面再送一次，或返回表單。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","当前访问人数过多","您的表单未提交。请稍后刷新此页面重新提交，或返回表单。","返回","首页"],"ko-Kore":["ko","ltr","지금 접속자가 매우 많습니다","양식이 제출되지 않았습니다. 잠시 후 새로고침해 다시 제출하시거나 양식으로 돌아가 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Hiện đang quá đông","Biểu mẫu của bạn chưa được gửi. Lát nữa, hãy tải lại trang này để gửi lại, hoặc quay về biểu mẫu.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","ただいま混み合っています","入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ご案内の状況を確認できませんでした</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ご案内の状況を確認できませんでした</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>ご案内の状況を確認できませんでした</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>ご案内の状況を確認できませんでした</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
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
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We couldn’t confirm your turn</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We couldn’t confirm your turn</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","تعذّر علينا تأكيد دورك","أبقِ هذه الصفحة مفتوحة. ستعيد المحاولة تلقائيًا بعد قليل.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Non abbiamo potuto confermare il tuo turno","Tieni aperta questa pagina. Riproverà da sola tra poco.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Wir konnten Ihren Einlass nicht bestätigen","Bitte lassen Sie diese Seite geöffnet. Sie versucht es gleich von selbst erneut.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Nous n’avons pas pu confirmer votre tour","Gardez cette page ouverte. Elle réessaiera d’elle-même dans un instant.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Não conseguimos confirmar a sua vez","Mantenha esta página aberta. Ela tentará de novo sozinha em instantes.","Voltar","Página inicial"],"es-Latn":["es","ltr","No pudimos confirmar tu turno","Mantén esta página abierta. Volverá a intentarlo sola en un momento.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","हम आपकी बारी की पुष्टि नहीं कर सके","यह पेज खुला रखें। यह थोड़ी देर में खुद फिर कोशिश करेगा।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Kami tidak dapat memastikan giliran Anda","Biarkan halaman ini terbuka. Sebentar lagi halaman akan mencoba lagi secara otomatis.","Kembali","Beranda"],"th-Thai":["th","ltr","เรายืนยันคิวของคุณไม่ได้","โปรดเปิดหน้านี้ไว้ ระบบจะลองใหม่เองในอีกสักครู่","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","無法確認是否已輪到您","請保持此頁面開啟，稍後將自動重試。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","无法确认是否已轮到您","请保持此页面打开，稍后将自动重试。","返回","首页"],"ko-Kore":["ko","ltr","입장 차례를 확인하지 못했습니다","이 페이지를 열어 두세요. 잠시 후 자동으로 다시 시도합니다.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Không thể xác nhận lượt của bạn","Hãy giữ trang này mở. Trang sẽ tự thử lại sau giây lát.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","ご案内の状況を確認できませんでした","このままお待ちください。まもなく自動で再接続します。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>'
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We couldn’t confirm your turn</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We couldn’t confirm your turn</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","تعذّر علينا تأكيد دورك","لم يُرسَل نموذجك. أعد تحميل هذه الصفحة بعد قليل لإرساله من جديد، أو ارجع إلى النموذج.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Non abbiamo potuto confermare il tuo turno","Il tuo modulo non è stato inviato. Tra poco ricarica questa pagina per inviarlo di nuovo, oppure torna al modulo.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Wir konnten Ihren Einlass nicht bestätigen","Ihr Formular wurde nicht gesendet. Laden Sie diese Seite gleich neu, um es erneut zu senden, oder gehen Sie zurück zum Formular.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Nous n’avons pas pu confirmer votre tour","Votre formulaire n’a pas été envoyé. Dans un instant, rechargez cette page pour le renvoyer, ou revenez au formulaire.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Não conseguimos confirmar a sua vez","Seu formulário não foi enviado. Em instantes, recarregue esta página para enviá-lo de novo ou volte ao formulário.","Voltar","Página inicial"],"es-Latn":["es","ltr","No pudimos confirmar tu turno","Tu formulario no se envió. En un momento, recarga esta página para enviarlo de nuevo o vuelve al formulario.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","हम आपकी बारी की पुष्टि नहीं कर सके","आपका फ़ॉर्म नहीं भेजा गया। इसे फिर भेजने के लिए थोड़ी देर में पेज रीलोड करें, या फ़ॉर्म पर लौटें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Kami tidak dapat memastikan giliran Anda","Formulir Anda tidak terkirim. Sebentar lagi, muat ulang halaman ini untuk mengirimnya lagi, atau kembali ke formulir.","Kembali","Beranda"],"th-Thai":["th","ltr","เรายืนยันคิวของคุณไม่ได้","แบบฟอร์มของคุณยังไม่ถูกส่ง รอสักครู่แล้วโหลดหน้านี้ใหม่เพื่อส่งอีกครั้ง หรือกลับไปที่แบบฟอร์ม","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","無法確認是否已輪到您","您的表單未送出。請稍後重新整理此頁面再送一次，或返回表單。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","无法确认是否已轮到您","您的表单未提交。请稍后刷新此页面重新提交，或返回表单。","返回","首页"],"ko-Kore":["ko","ltr","입장 차례를 확인하지 못했습니다","양식이 제출되지 않았습니다. 잠시 후 새로고침해 다시 제출하시거나 양식으로 돌아가 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Không thể xác nhận lượt của bạn","Biểu mẫu của bạn chưa được gửi. Lát nữa, hãy tải lại trang này để gửi lại, hoặc quay về biểu mẫu.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","ご案内の状況を確認できませんでした","入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>このページは表示できません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>このページは表示できません</h1><p>アドレスをご確認いただくか、トップページからやり直してください。</p><a href="/">トップページへ</a></main></html>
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>このページは表示できません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>このページは表示できません</h1><p>アドレスをご確認いただくか、トップページからやり直してください。</p><a href="/">トップページへ</a></main></html>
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We can’t open this page</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We can’t open this page</h1><p>Please check the address, or start again from the home page.</p><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","يتعذّر فتح هذه الصفحة","تحقق من العنوان، أو ابدأ من الصفحة الرئيسية.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Impossibile aprire questa pagina","Controlla l’indirizzo o riparti dalla pagina iniziale.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Diese Seite lässt sich nicht öffnen","Bitte prüfen Sie die Adresse oder beginnen Sie erneut auf der Startseite.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Impossible d’ouvrir cette page","Vérifiez l’adresse ou repartez de la page d’accueil.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Não é possível abrir esta página","Verifique o endereço ou recomece pela página inicial.","Voltar","Página inicial"],"es-Latn":["es","ltr","No podemos abrir esta página","Revisa la dirección o vuelve a empezar desde la página de inicio.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","यह पेज नहीं खुल सकता","पता जाँचें, या होम पेज से फिर शुरू करें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Halaman ini tidak dapat dibuka","Periksa alamatnya, atau mulai lagi dari beranda.","Kembali","Beranda"],"th-Thai":["th","ltr","เปิดหน้านี้ไม่ได้","โปรดตรวจสอบที่อยู่เว็บ หรือเริ่มใหม่จากหน้าแรก","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","無法開啟此頁面","請檢查網址，或從首頁重新開始。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","无法打开此页面","请检查网址，或从首页重新开始。","返回","首页"],"ko-Kore":["ko","ltr","이 페이지를 열 수 없습니다","주소를 확인하시거나 홈페이지에서 다시 시작해 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Không thể mở trang này","Hãy kiểm tra địa chỉ hoặc bắt đầu lại từ trang chủ.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","このページは表示できません","アドレスをご確認いただくか、トップページからやり直してください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>We can’t open this page</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>We can’t open this page</h1><p>Please check the address, or start again from the home page.</p><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","يتعذّر فتح هذه الصفحة","تحقق من العنوان، أو ابدأ من الصفحة الرئيسية.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Impossibile aprire questa pagina","Controlla l’indirizzo o riparti dalla pagina iniziale.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Diese Seite lässt sich nicht öffnen","Bitte prüfen Sie die Adresse oder beginnen Sie erneut auf der Startseite.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Impossible d’ouvrir cette page","Vérifiez l’adresse ou repartez de la page d’accueil.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","Não é possível abrir esta página","Verifique o endereço ou recomece pela página inicial.","Voltar","Página inicial"],"es-Latn":["es","ltr","No podemos abrir esta página","Revisa la dirección o vuelve a empezar desde la página de inicio.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","यह पेज नहीं खुल सकता","पता जाँचें, या होम पेज से फिर शुरू करें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Halaman ini tidak dapat dibuka","Periksa alamatnya, atau mulai lagi dari beranda.","Kembali","Beranda"],"th-Thai":["th","ltr","เปิดหน้านี้ไม่ได้","โปรดตรวจสอบที่อยู่เว็บ หรือเริ่มใหม่จากหน้าแรก","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","無法開啟此頁面","請檢查網址，或從首頁重新開始。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","无法打开此页面","请检查网址，或从首页重新开始。","返回","首页"],"ko-Kore":["ko","ltr","이 페이지를 열 수 없습니다","주소를 확인하시거나 홈페이지에서 다시 시작해 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Không thể mở trang này","Hãy kiểm tra địa chỉ hoặc bắt đầu lại từ trang chủ.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","このページは表示できません","アドレスをご確認いただくか、トップページからやり直してください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>入力内容が届いたかどうかを確認できません。送信し直す前に、マイページやメールで手続きが完了していないかをご確認ください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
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
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع لا يستجيب","أبقِ هذه الصفحة مفتوحة. ستعيد المحاولة تلقائيًا بعد قليل.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Il sito non risponde","Tieni aperta questa pagina. Riproverà da sola tra poco.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Die Website antwortet nicht","Bitte lassen Sie diese Seite geöffnet. Sie versucht es gleich von selbst erneut.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site ne répond pas","Gardez cette page ouverte. Elle réessaiera d’elle-même dans un instant.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","O site não está respondendo","Mantenha esta página aberta. Ela tentará de novo sozinha em instantes.","Voltar","Página inicial"],"es-Latn":["es","ltr","El sitio no responde","Mantén esta página abierta. Volverá a intentarlo sola en un momento.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","साइट जवाब नहीं दे रही है","यह पेज खुला रखें। यह थोड़ी देर में खुद फिर कोशिश करेगा।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Situs tidak merespons","Biarkan halaman ini terbuka. Sebentar lagi halaman akan mencoba lagi secara otomatis.","Kembali","Beranda"],"th-Thai":["th","ltr","เว็บไซต์ไม่ตอบสนอง","โปรดเปิดหน้านี้ไว้ ระบบจะลองใหม่เองในอีกสักครู่","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","網站沒有回應","請保持此頁面開啟，稍後將自動重試。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","网站没有响应","请保持此页面打开，稍后将自动重试。","返回","首页"],"ko-Kore":["ko","ltr","사이트가 응답하지 않습니다","이 페이지를 열어 두세요. 잠시 후 자동으로 다시 시도합니다.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Trang web không phản hồi","Hãy giữ trang này mở. Trang sẽ tự thử lại sau giây lát.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","サイトから応答がありません","このままお待ちください。まもなく自動で再接続します。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>'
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>We can’t tell whether your form arrived. Before you send it again, check whether it went through, for example in your account or your email.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع لا يستجيب","لا نعرف هل وصل نموذجك. قبل إرساله من جديد، تحقق من ذلك في حسابك أو بريدك الإلكتروني مثلًا.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Il sito non risponde","Non sappiamo se il tuo modulo è arrivato. Prima di inviarlo di nuovo, controlla se è andato a buon fine, ad esempio nel tuo account o nella tua email.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Die Website antwortet nicht","Wir wissen nicht, ob Ihr Formular angekommen ist. Bitte prüfen Sie das, etwa in Ihrem Konto oder Ihren E-Mails, bevor Sie es erneut senden.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site ne répond pas","Nous ne savons pas si votre formulaire est arrivé. Avant de le renvoyer, vérifiez s’il a été pris en compte, par exemple dans votre compte ou vos e-mails.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","O site não está respondendo","Não sabemos se o seu formulário chegou. Antes de enviar de novo, verifique se ele foi recebido, por exemplo na sua conta ou no seu e-mail.","Voltar","Página inicial"],"es-Latn":["es","ltr","El sitio no responde","No sabemos si tu formulario llegó. Antes de enviarlo de nuevo, comprueba si se procesó, por ejemplo en tu cuenta o en tu correo.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","साइट जवाब नहीं दे रही है","हमें नहीं पता कि आपका फ़ॉर्म पहुँचा या नहीं। दोबारा भेजने से पहले अपने खाते या ईमेल में जाँच लें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Situs tidak merespons","Kami tidak tahu apakah formulir Anda sampai. Sebelum mengirim lagi, periksa apakah sudah diproses, misalnya di akun atau email Anda.","Kembali","Beranda"],"th-Thai":["th","ltr","เว็บไซต์ไม่ตอบสนอง","เราไม่ทราบว่าแบบฟอร์มส่งถึงแล้วหรือไม่ ก่อนส่งอีกครั้ง โปรดตรวจสอบในบัญชีหรืออีเมลของคุณ","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","網站沒有回應","我們無法確認表單是否已送達。重新送出前，請先在帳戶或電子郵件中確認是否已成功。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","网站没有响应","我们无法确认表单是否已送达。重新提交前，请先在账户或邮件中确认是否已成功。","返回","首页"],"ko-Kore":["ko","ltr","사이트가 응답하지 않습니다","양식이 접수되었는지 확인할 수 없습니다. 다시 제출하기 전에 계정이나 이메일 등에서 처리 여부를 확인해 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Trang web không phản hồi","Chúng tôi không rõ biểu mẫu đã đến nơi hay chưa. Trước khi gửi lại, hãy kiểm tra, chẳng hạn trong tài khoản hoặc email của bạn.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","サイトから応答がありません","入力内容が届いたかどうかを確認できません。送信し直す前に、マイページやメールで手続きが完了していないかをご確認ください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
                        inline_string: '<!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>このままお待ちください。まもなく自動で再接続します。</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">トップページへ</a></main></html>'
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
                        inline_string: <!doctype html><html lang="ja"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>サイトから応答がありません</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>サイトから応答がありません</h1><p>入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。</p><button onclick="history.back()">前の画面に戻る</button><noscript><style>button{display:none}</style></noscript><a href="/">トップページへ</a></main></html>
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
                        inline_string: '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Please keep this page open. It will try again by itself in a moment.</p><script>let seconds = 10;try {const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");const isRepeat = Date.now() - last.atMs < 120000;const next = isRepeat ? Math.min(last.seconds * 1.5, 30) : 2;sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });seconds = next;} catch {}setTimeout(() => location.reload(), Math.max(seconds, 0) * (1000 + 500 * Math.random()));</script><noscript><meta http-equiv="refresh" content="10"></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع لا يستجيب","أبقِ هذه الصفحة مفتوحة. ستعيد المحاولة تلقائيًا بعد قليل.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Il sito non risponde","Tieni aperta questa pagina. Riproverà da sola tra poco.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Die Website antwortet nicht","Bitte lassen Sie diese Seite geöffnet. Sie versucht es gleich von selbst erneut.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site ne répond pas","Gardez cette page ouverte. Elle réessaiera d’elle-même dans un instant.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","O site não está respondendo","Mantenha esta página aberta. Ela tentará de novo sozinha em instantes.","Voltar","Página inicial"],"es-Latn":["es","ltr","El sitio no responde","Mantén esta página abierta. Volverá a intentarlo sola en un momento.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","साइट जवाब नहीं दे रही है","यह पेज खुला रखें। यह थोड़ी देर में खुद फिर कोशिश करेगा।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Situs tidak merespons","Biarkan halaman ini terbuka. Sebentar lagi halaman akan mencoba lagi secara otomatis.","Kembali","Beranda"],"th-Thai":["th","ltr","เว็บไซต์ไม่ตอบสนอง","โปรดเปิดหน้านี้ไว้ ระบบจะลองใหม่เองในอีกสักครู่","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","網站沒有回應","請保持此頁面開啟，稍後將自動重試。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","网站没有响应","请保持此页面打开，稍后将自动重试。","返回","首页"],"ko-Kore":["ko","ltr","사이트가 응답하지 않습니다","이 페이지를 열어 두세요. 잠시 후 자동으로 다시 시도합니다.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Trang web không phản hồi","Hãy giữ trang này mở. Trang sẽ tự thử lại sau giây lát.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","サイトから応答がありません","このままお待ちください。まもなく自動で再接続します。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>'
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
                        inline_string: <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,"><title>The site isn’t answering</title><style>:root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}:lang(ko){word-break:keep-all}h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}</style><main><h1>The site isn’t answering</h1><p>Your form was not sent. In a moment, reload this page to send it again, or go back to the form.</p><button onclick="history.back()">Go back</button><noscript><style>button{display:none}</style></noscript><a href="/">Home page</a></main><script>const translations = {"ar-Arab":["ar","rtl","الموقع لا يستجيب","لم يُرسَل نموذجك. أعد تحميل هذه الصفحة بعد قليل لإرساله من جديد، أو ارجع إلى النموذج.","رجوع","الصفحة الرئيسية"],"it-Latn":["it","ltr","Il sito non risponde","Il tuo modulo non è stato inviato. Tra poco ricarica questa pagina per inviarlo di nuovo, oppure torna al modulo.","Indietro","Pagina iniziale"],"de-Latn":["de","ltr","Die Website antwortet nicht","Ihr Formular wurde nicht gesendet. Laden Sie diese Seite gleich neu, um es erneut zu senden, oder gehen Sie zurück zum Formular.","Zurück","Startseite"],"fr-Latn":["fr","ltr","Le site ne répond pas","Votre formulaire n’a pas été envoyé. Dans un instant, rechargez cette page pour le renvoyer, ou revenez au formulaire.","Retour","Page d’accueil"],"pt-Latn":["pt","ltr","O site não está respondendo","Seu formulário não foi enviado. Em instantes, recarregue esta página para enviá-lo de novo ou volte ao formulário.","Voltar","Página inicial"],"es-Latn":["es","ltr","El sitio no responde","Tu formulario no se envió. En un momento, recarga esta página para enviarlo de nuevo o vuelve al formulario.","Volver","Página de inicio"],"hi-Deva":["hi","ltr","साइट जवाब नहीं दे रही है","आपका फ़ॉर्म नहीं भेजा गया। इसे फिर भेजने के लिए थोड़ी देर में पेज रीलोड करें, या फ़ॉर्म पर लौटें।","वापस जाएँ","होम पेज"],"id-Latn":["id","ltr","Situs tidak merespons","Formulir Anda tidak terkirim. Sebentar lagi, muat ulang halaman ini untuk mengirimnya lagi, atau kembali ke formulir.","Kembali","Beranda"],"th-Thai":["th","ltr","เว็บไซต์ไม่ตอบสนอง","แบบฟอร์มของคุณยังไม่ถูกส่ง รอสักครู่แล้วโหลดหน้านี้ใหม่เพื่อส่งอีกครั้ง หรือกลับไปที่แบบฟอร์ม","ย้อนกลับ","หน้าแรก"],"zh-Hant":["zh-Hant","ltr","網站沒有回應","您的表單未送出。請稍後重新整理此頁面再送一次，或返回表單。","返回","首頁"],"zh-Hans":["zh-Hans","ltr","网站没有响应","您的表单未提交。请稍后刷新此页面重新提交，或返回表单。","返回","首页"],"ko-Kore":["ko","ltr","사이트가 응답하지 않습니다","양식이 제출되지 않았습니다. 잠시 후 새로고침해 다시 제출하시거나 양식으로 돌아가 주세요.","뒤로 가기","홈페이지"],"vi-Latn":["vi","ltr","Trang web không phản hồi","Biểu mẫu của bạn chưa được gửi. Lát nữa, hãy tải lại trang này để gửi lại, hoặc quay về biểu mẫu.","Quay lại","Trang chủ"],"ja-Jpan":["ja","ltr","サイトから応答がありません","入力内容は送信されていません。少し待ってからこのページを再読み込みするか、入力画面に戻って送信し直してください。","前の画面に戻る","トップページへ"],"en-Latn":0};const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize()).map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);if (found) {const [lang, dir, ...texts] = found;Object.assign(document.documentElement, { lang, dir });document.title = texts[0];["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));}</script></html>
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
