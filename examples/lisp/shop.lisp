; A shop that forgets each receipt, but by mistake remembers every visitor.
(define visitors ())

(define (count-down n) (if (< 0 n) (cons n (count-down (- n 1)))))
(define (receipt) (count-down 10))
(define (greet visitor) (set! visitors (cons (cons visitor 'welcome) visitors)))

(define (serve customers)
  (while (< 0 customers)
    (greet customers)
    (receipt)
    (set! customers (- customers 1))))

(serve 2000)
(car visitors)
