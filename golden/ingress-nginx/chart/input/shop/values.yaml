ingress:
  className: nginx
  host: shop.example.com
